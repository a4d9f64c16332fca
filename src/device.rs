//! The device that a module is compiled for.

use std::path::Path;

use module::{Error, Version};

/// What a device has, its limits, and the quirks of its driver.
///
/// ```
/// use spirvpasses::{Device, Version};
///
/// let device = Device::named("opencl1.2")?;
/// assert_eq!(device.version(), Version::V1_0);
/// assert_eq!(Device::from_json(device.to_json().as_bytes())?, device);
/// # Ok::<(), spirvpasses::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device(pub(crate) module::Device);

impl Device {
    /// The names that [`Self::named`] knows.
    pub fn names() -> impl Iterator<Item = &'static str> {
        module::Device::names()
    }

    /// A driver on any of its devices, such as `rusticl`, or the least that a version of OpenCL promises.
    pub fn named(name: &str) -> Result<Self, Error> {
        module::Device::named(name).map(Self)
    }

    /// What `--spirv-device` takes: one of [`Self::names`], or else the path of a description.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self, Error> {
        devices::load(name_or_path).map(Self)
    }

    /// Reads a description that `spirv-device` or [`Self::to_json`] wrote.
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        devices::from_json(json).map(Self)
    }

    /// The description, as `spirv-device` writes it.
    pub fn to_json(&self) -> String {
        devices::to_json(&self.0)
    }

    /// What messages call the device.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The latest version of SPIR-V that the device reads.
    pub fn version(&self) -> Version {
        self.0.version
    }
}
