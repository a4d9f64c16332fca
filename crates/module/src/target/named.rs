//! The devices that have names. A driver's name stands for any of its devices.

use super::{Device, Limits, Quirk, Quirks, Version};
use crate::spirv::Capability::{self, *};
use crate::{Diagnostic, Error, ErrorKind, Extension};

struct Row {
    name: &'static str,
    version: Version,
    /// Besides [`REQUIRED`].
    capabilities: &'static [&'static [Capability]],
    extensions: &'static [Extension],
    limits: Limits,
    /// Whether it has every assumed quirk, besides `quirks`.
    is_any_driver: bool,
    quirks: &'static [Quirk],
}

/// The OpenCL SPIR-V Environment Specification, "Required Capabilities", for the full profile.
const REQUIRED: &[Capability] = &[Addresses, Float16Buffer, Int8, Int16, Int64, Kernel, Linkage, Vector16];
const FLOATS: &[Capability] = &[Float16, Float64];
const IMAGES: &[Capability] =
    &[ImageBasic, ImageReadWrite, LiteralSampler, Sampled1D, Image1D, SampledBuffer, ImageBuffer];

const UNKNOWN: Limits = Limits {
    local_memory_bytes: None,
    constant_memory_bytes: None,
    parameter_bytes: None,
    work_group_size: None,
};
/// The least that `clGetDeviceInfo` may report in the full profile. For a work-group that is 1, which no device has.
const LEAST: Limits = Limits {
    local_memory_bytes: Some(32 << 10),
    constant_memory_bytes: Some(64 << 10),
    parameter_bytes: Some(1024),
    work_group_size: None,
};

const MINIMAL: Row = Row {
    name: "opencl1.2",
    version: Version::V1_0,
    capabilities: &[],
    extensions: &[],
    limits: LEAST,
    is_any_driver: true,
    quirks: &[Quirk::NoGlobalVariables],
};

const ROWS: &[Row] = &[
    Row {
        name: "rusticl",
        version: Version::V1_4,
        capabilities: &[FLOATS, IMAGES],
        extensions: &[],
        limits: UNKNOWN,
        is_any_driver: false,
        quirks: &[
            Quirk::NullIsNotZero,
            Quirk::InexactDivision,
            Quirk::NoIrreducibleLoops,
            Quirk::NoAllDevicesScope,
            Quirk::NoGlobalVariables,
            Quirk::NoAddressesInInitializers,
        ],
    },
    Row {
        name: "intel-gpu",
        version: Version::V1_3,
        capabilities: &[FLOATS, IMAGES, &[GenericPointer, Groups, Int64Atomics]],
        extensions: &[],
        limits: UNKNOWN,
        is_any_driver: false,
        quirks: &[Quirk::InexactDivision, Quirk::NoArraysInSignatures],
    },
    Row {
        name: "intel-cpu",
        version: Version::V1_4,
        capabilities: &[FLOATS, IMAGES, &[GenericPointer, Groups, Int64Atomics]],
        extensions: &[],
        limits: UNKNOWN,
        is_any_driver: false,
        quirks: &[Quirk::OneReturn],
    },
    Row {
        name: "pocl",
        version: Version::V1_4,
        capabilities: &[FLOATS, IMAGES, &[GenericPointer, Groups, Int64Atomics]],
        extensions: &[],
        limits: UNKNOWN,
        is_any_driver: false,
        quirks: &[],
    },
    MINIMAL,
    Row { name: "opencl3.0", ..MINIMAL },
];

impl Device {
    /// The names that [`Self::named`] knows.
    pub fn names() -> impl Iterator<Item = &'static str> {
        ROWS.iter().map(|row| row.name)
    }

    /// A driver on any of its devices, such as `rusticl`, or the least that a version of OpenCL promises.
    pub fn named(name: &str) -> Result<Self, Error> {
        let row = ROWS.iter().find(|row| row.name == name).ok_or_else(|| {
            let names = Self::names().collect::<Vec<_>>().join(", ");
            Diagnostic::error(ErrorKind::InvalidOption, format!("unknown device '{name}'"))
                .with_help(format!("name one of {names}, or a file that spirv-device wrote"))
                .suggesting(name, Self::names())
        })?;
        let quirks = if row.is_any_driver { Quirks::ASSUMED } else { Quirks::NONE }.with(row.quirks);
        let mut device = Self::new(name, row.version, row.limits, quirks);
        for &capability in REQUIRED.iter().chain(row.capabilities.iter().copied().flatten()) {
            device.add_capability(capability as u32);
        }
        row.extensions.iter().for_each(|name| _ = device.add_extension(name));
        Ok(device)
    }
}
