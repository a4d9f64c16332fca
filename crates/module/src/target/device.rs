//! What one device, or every device of a driver, has.

use std::collections::BTreeSet;

use super::{Environment, Quirks, Version, capability_name, extensions_of};
use crate::grammar::{Enumerant, OperandKind};
use crate::spirv::Capability::{self, *};
use crate::{Diagnostic, ErrorKind, Extensions, Severity};

/// The description of a device: what it has, its limits, and the quirks of its driver.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    /// What messages call it.
    pub name: String,
    pub environment: Environment,
    /// The latest version that it reads.
    pub version: Version,
    /// `None` if it is not known.
    pub address_bits: Option<u32>,
    /// With all that they imply.
    capabilities: BTreeSet<u32>,
    pub extensions: Extensions,
    pub limits: Limits,
    pub quirks: Quirks,
    /// Only Vulkan asks for them.
    pub float_controls: super::vulkan::FloatControls,
}

/// What a kernel must stay within. `None` is not known, or differs between a driver's devices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub local_memory_bytes: Option<u64>,
    /// Of one buffer or variable.
    pub constant_memory_bytes: Option<u64>,
    /// Of all of a kernel's parameters.
    pub parameter_bytes: Option<u64>,
    pub work_group_size: Option<u64>,
    /// Only Vulkan has them.
    pub push_constant_bytes: Option<u64>,
}

impl Device {
    /// The OpenCL SPIR-V Environment Specification, "Required Capabilities". The full profile also has Int64.
    pub const REQUIRED: &[Capability] = &[Addresses, Float16Buffer, Int8, Int16, Kernel, Linkage, Vector16];
    /// Likewise with images. Image1D and ImageBuffer imply their sampled kinds.
    pub const IMAGES: &[Capability] = &[ImageBasic, LiteralSampler, Image1D, ImageBuffer];

    /// One that has nothing yet.
    pub fn new(name: &str, version: Version, limits: Limits, quirks: Quirks) -> Self {
        let (capabilities, extensions, float_controls) = Default::default();
        let environment = Environment::OpenCl;
        Self {
            name: name.into(),
            environment,
            version,
            address_bits: None,
            capabilities,
            extensions,
            limits,
            quirks,
            float_controls,
        }
    }

    /// Adds those that it implies too. SubgroupDispatch implies DeviceEnqueue only on paper.
    pub fn add_capability(&mut self, capability: u32) {
        if self.capabilities.insert(capability)
            && let Some(row) = Enumerant::find(OperandKind::Capability, capability)
        {
            let implied = row.gate.capabilities.iter().filter(|&&implied| implied != DeviceEnqueue as u32);
            implied.for_each(|&implied| self.add_capability(implied));
        }
    }

    /// Also adds the extension that brings the capability, unless the version that is written by default has it.
    pub fn add_with_extension(&mut self, capability: u32) {
        self.add_capability(capability);
        let core = Enumerant::find(OperandKind::Capability, capability).and_then(|row| row.gate.versions);
        if core.is_none_or(|(first, _)| first > self.version.min(Version::DEFAULT)) {
            // INTEL before ALTERA, as `Extensions::choose` has it.
            let name = extensions_of(capability).iter().min_by_key(|name| name.starts_with("SPV_ALTERA_"));
            name.into_iter().for_each(|name| self.extensions.allow(name));
        }
    }

    pub fn has_capability(&self, capability: u32) -> bool {
        self.capabilities.contains(&capability)
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name)
    }

    pub fn capabilities(&self) -> impl Iterator<Item = u32> {
        self.capabilities.iter().copied()
    }

    /// Fails if the device's pointers have another width.
    pub fn check_pointer_bits(&self, bits: u32) -> Result<(), Diagnostic> {
        let Some(own) = self.address_bits.filter(|&own| own != bits) else { return Ok(()) };
        let cause = format!("the module has {bits}-bit pointers, and the device '{}' has {own}", self.name);
        Err(Diagnostic::unsupported(cause).with_help(format!("have the front end compile for spirv{own}")))
    }

    /// `what` cannot be written without `capability`.
    pub(super) fn fault(&self, what: &str, capability: u32) -> Diagnostic {
        let (name, device) = (capability_name(capability), &self.name);
        let help = match extensions_of(capability).first().filter(|name| !self.has_extension(name)) {
            Some(extension) => {
                format!("change the code, or pass --spirv-ext=+{extension} if the driver has it")
            }
            None => "change the code, or describe the device that will run it with spirv-device".into(),
        };
        Diagnostic::unsupported(format!(
            "{what} needs the capability {name}, which the device '{device}' lacks"
        ))
        .with_help(help)
    }

    /// Names the device in the help of a fault that is about an extension or a version that it lacks.
    pub fn advise(&self, fault: &mut Diagnostic) {
        let name = &self.name;
        let is_lacking = fault.extension.as_ref().is_some_and(|name| !self.has_extension(name));
        match fault.severity {
            Severity::Error(ErrorKind::NeedsExtension) if is_lacking => {
                let rest = fault.help.as_ref().map_or(String::new(), |help| format!("; {help}"));
                fault.help = Some(format!("the device '{name}' lacks it{rest}"));
            }
            Severity::Error(ErrorKind::NeedsVersion) => {
                let rest =
                    fault.help.as_ref().map_or(String::new(), |help| format!("; if that is enough, {help}"));
                fault.help = Some(format!("the device '{name}' reads SPIR-V up to {}{rest}", self.version));
            }
            _ => {}
        }
    }
}
