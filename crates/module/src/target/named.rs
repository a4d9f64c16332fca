//! The devices that have names.
//!
//! A driver's name stands for any of its devices. So it has a version or an extension only if all that were asked
//! report it, but a core capability if any does: a kernel that uses `double` is not meant for the others.

use super::{Device, Environment, Limits, Quirk, Quirks, Version, vulkan};
use crate::extension::{LINK_ONCE_ODR, NO_WRAP_DECORATION};
use crate::spirv::Capability::{self, *};
use crate::{Diagnostic, Error, ErrorKind, Extension};

struct Row {
    name: &'static str,
    version: Version,
    /// Besides the required ones. Each brings its extension.
    capabilities: &'static [&'static [Capability]],
    /// Those that no capability brings.
    extensions: &'static [Extension],
    limits: Limits,
    /// Whether it has every assumed quirk, besides `quirks`.
    is_any_driver: bool,
    quirks: &'static [Quirk],
}

const FLOATS: &[Capability] = &[Float16, Float64];
const SUB_GROUPS: &[Capability] = &[Groups, SubgroupDispatch, GroupNonUniformBallot, GroupNonUniformShuffle];
const MORE_SUB_GROUPS: &[Capability] = &[
    GroupNonUniformVote,
    GroupNonUniformArithmetic,
    GroupNonUniformShuffleRelative,
    GroupNonUniformClustered,
];
const DOT_PRODUCTS: &[Capability] = &[DotProduct, DotProductInput4x8Bit, DotProductInput4x8BitPacked];
const ATOMICS: &[Capability] =
    &[Int64Atomics, AtomicFloat32AddEXT, AtomicFloat64AddEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT];
/// What both of Intel's drivers have.
const INTEL: &[Capability] = &[
    GenericPointer,
    ImageReadWrite,
    AtomicFloat16MinMaxEXT,
    BitInstructions,
    SubgroupShuffleINTEL,
    SubgroupBufferBlockIOINTEL,
    SubgroupImageBlockIOINTEL,
];

const UNKNOWN: Limits = Limits {
    local_memory_bytes: None,
    constant_memory_bytes: None,
    parameter_bytes: None,
    work_group_size: None,
    push_constant_bytes: None,
};
/// The least that `clGetDeviceInfo` may report in the full profile. For a work-group that is 1, which no device has.
const LEAST: Limits = Limits {
    local_memory_bytes: Some(32 << 10),
    constant_memory_bytes: Some(64 << 10),
    parameter_bytes: Some(1024),
    work_group_size: None,
    push_constant_bytes: None,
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
    // Mesa 25.0 and 26.2 on llvmpipe.
    Row {
        name: "rusticl",
        version: Version::V1_4,
        capabilities: &[
            FLOATS,
            Device::IMAGES,
            SUB_GROUPS,
            MORE_SUB_GROUPS,
            DOT_PRODUCTS,
            &[ImageReadWrite, ExpectAssumeKHR],
        ],
        extensions: &[NO_WRAP_DECORATION],
        limits: UNKNOWN,
        is_any_driver: false,
        quirks: &[
            Quirk::NullIsNotZero,
            Quirk::InexactDivision,
            Quirk::NoIrreducibleLoops,
            Quirk::AlignedLocalCopies,
            Quirk::SpeculatesLoads,
            Quirk::ConstantOrders,
            Quirk::CrashesOnCastLoads,
            Quirk::SeesThroughIntegers,
            Quirk::NeedsPrivateVariable,
            Quirk::NoDebugInfo,
            Quirk::NoEmptyParameters,
            Quirk::NoNullAddresses,
            Quirk::UnrollingLosesPointers,
            Quirk::NoMisalignedLocals,
            Quirk::LosesSignedZeros,
            Quirk::InexactNarrowing,
            Quirk::UnfusedFma,
            Quirk::FoldsWithoutSaturation,
            Quirk::NoAllDevicesScope,
            Quirk::NoGlobalVariables,
            Quirk::NoAddressesInInitializers,
        ],
    },
    // `ocloc query` 26.27 for Tiger Lake, Alchemist, Ponte Vecchio and Battlemage. Older drivers stop at 1.3.
    Row {
        name: "intel-gpu",
        version: Version::V1_3,
        capabilities: &[
            FLOATS,
            Device::IMAGES,
            SUB_GROUPS,
            MORE_SUB_GROUPS,
            DOT_PRODUCTS,
            ATOMICS,
            INTEL,
            &[ImageMipmap, NamedBarrier, ExpectAssumeKHR, SplitBarrierINTEL],
        ],
        extensions: &[LINK_ONCE_ODR, NO_WRAP_DECORATION],
        limits: UNKNOWN,
        is_any_driver: false,
        quirks: &[
            Quirk::InexactDivision,
            Quirk::NoArraysInSignatures,
            Quirk::NoPointersInPassedStructs,
            Quirk::NoBytesInCopiedStructs,
        ],
    },
    // Release 2026.2.
    Row {
        name: "intel-cpu",
        version: Version::V1_4,
        capabilities: &[
            FLOATS,
            Device::IMAGES,
            SUB_GROUPS,
            MORE_SUB_GROUPS,
            DOT_PRODUCTS,
            ATOMICS,
            INTEL,
            &[Pipes, AtomicFloat16AddEXT, GroupNonUniformRotateKHR, ShaderClockKHR],
        ],
        extensions: &[LINK_ONCE_ODR],
        limits: UNKNOWN,
        is_any_driver: false,
        quirks: &[Quirk::OneReturn, Quirk::DropsStoringCalls],
    },
    // PoCL 7.1 on a CPU.
    Row {
        name: "pocl",
        version: Version::V1_4,
        capabilities: &[Device::IMAGES, SUB_GROUPS, ATOMICS, &[Float64, GenericPointer, ImageReadWrite]],
        extensions: &[],
        limits: UNKNOWN,
        is_any_driver: false,
        quirks: &[],
    },
    MINIMAL,
    Row { name: "opencl3.0", ..MINIMAL },
];

const LAVAPIPE: &str = "lavapipe";

/// Mesa 26.2's Vulkan driver for CPUs.
fn lavapipe() -> Device {
    const LACKS: [Capability; 3] = [AtomicFloat64AddEXT, AtomicFloat64MinMaxEXT, FMAKHR];
    let limits = Limits {
        local_memory_bytes: Some(32 << 10),
        work_group_size: Some(1024),
        push_constant_bytes: Some(256),
        ..UNKNOWN
    };
    let mut device = Device::new(LAVAPIPE, Version::V1_6, limits, vulkan::ASSUMED);
    (device.environment, device.address_bits) = (Environment::Vulkan, Some(64));
    device.quirks.set(Quirk::UnfusedFloatFma, false);
    let capabilities = vulkan::CAPABILITIES.iter().map(|row| row.0).filter(|own| !LACKS.contains(own));
    capabilities.for_each(|own| device.add_with_extension(own as u32));
    device.extensions.retain(|name| Environment::Vulkan.has_extension(name));
    device
}

impl Device {
    /// The names that [`Self::named`] knows.
    pub fn names() -> impl Iterator<Item = &'static str> {
        ROWS.iter().map(|row| row.name).chain([LAVAPIPE])
    }

    /// A driver on any of its devices, such as `rusticl`, or the least that a version of OpenCL promises.
    pub fn named(name: &str) -> Result<Self, Error> {
        if name == LAVAPIPE {
            return Ok(lavapipe());
        }
        let row = ROWS.iter().find(|row| row.name == name).ok_or_else(|| {
            let names = Self::names().collect::<Vec<_>>().join(", ");
            Diagnostic::error(ErrorKind::InvalidOption, format!("unknown device '{name}'"))
                .with_help(format!("name one of {names}, or a file that spirv-device wrote"))
                .suggesting(name, Self::names())
        })?;
        let quirks = if row.is_any_driver { Quirks::ASSUMED } else { Quirks::NONE }.with(row.quirks);
        let mut device = Self::new(name, row.version, row.limits, quirks);
        for &capability in
            Device::REQUIRED.iter().chain(&[Int64]).chain(row.capabilities.iter().copied().flatten())
        {
            device.add_with_extension(capability as u32);
        }
        row.extensions.iter().for_each(|name| device.extensions.allow(name));
        Ok(device)
    }
}
