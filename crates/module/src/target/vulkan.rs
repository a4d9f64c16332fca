//! What Vulkan takes of SPIR-V, and what a device must have for it.
//!
//! The rows follow the appendix "Vulkan Environment for SPIR-V" of the Vulkan specification, "Capabilities".

use super::{Quirk, Quirks};
use crate::Extension;
use crate::spirv::Capability::{self, *};

/// What a device must have for a capability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Nothing,
    /// The host must enable it.
    Feature(&'static str),
    /// A bit of `subgroupSupportedOperations`.
    SubgroupOperation(&'static str),
    /// It depends on how the module uses the capability, so the emitter says what is needed.
    ByUse,
}

use Condition::{ByUse, Feature, Nothing, SubgroupOperation};

/// Every capability that we write for Vulkan.
pub const CAPABILITIES: &[(Capability, Condition)] = &[
    (Matrix, Nothing),
    (Shader, Nothing),
    (ImageQuery, Nothing),
    (Sampled1D, Nothing),
    (Image1D, Nothing),
    (SampledBuffer, Nothing),
    (ImageBuffer, Nothing),
    (PhysicalStorageBufferAddresses, Feature("bufferDeviceAddress")),
    (VulkanMemoryModel, Feature("vulkanMemoryModel")),
    (Int8, Feature("shaderInt8")),
    (Int16, Feature("shaderInt16")),
    (Int64, Feature("shaderInt64")),
    (Float16, Feature("shaderFloat16")),
    (Float64, Feature("shaderFloat64")),
    (StorageBuffer8BitAccess, Feature("storageBuffer8BitAccess")),
    (StorageBuffer16BitAccess, Feature("storageBuffer16BitAccess")),
    (StorageImageReadWithoutFormat, Feature("shaderStorageImageReadWithoutFormat")),
    (StorageImageWriteWithoutFormat, Feature("shaderStorageImageWriteWithoutFormat")),
    (StorageImageMultisample, Feature("shaderStorageImageMultisample")),
    (ImageMSArray, Feature("shaderStorageImageMultisample")),
    (DotProduct, Feature("shaderIntegerDotProduct")),
    (DotProductInputAll, Feature("shaderIntegerDotProduct")),
    (DotProductInput4x8Bit, Feature("shaderIntegerDotProduct")),
    (DotProductInput4x8BitPacked, Feature("shaderIntegerDotProduct")),
    (AtomicFloat32AddEXT, Feature("shaderBufferFloat32AtomicAdd")),
    (AtomicFloat64AddEXT, Feature("shaderBufferFloat64AtomicAdd")),
    (AtomicFloat32MinMaxEXT, Feature("shaderBufferFloat32AtomicMinMax")),
    (AtomicFloat64MinMaxEXT, Feature("shaderBufferFloat64AtomicMinMax")),
    (GroupNonUniformRotateKHR, Feature("shaderSubgroupRotate")),
    (GroupNonUniform, SubgroupOperation("BASIC")),
    (GroupNonUniformVote, SubgroupOperation("VOTE")),
    (GroupNonUniformArithmetic, SubgroupOperation("ARITHMETIC")),
    (GroupNonUniformBallot, SubgroupOperation("BALLOT")),
    (GroupNonUniformShuffle, SubgroupOperation("SHUFFLE")),
    (GroupNonUniformShuffleRelative, SubgroupOperation("SHUFFLE_RELATIVE")),
    (GroupNonUniformClustered, SubgroupOperation("CLUSTERED")),
    (GroupNonUniformQuad, SubgroupOperation("QUAD")),
    (Int64Atomics, ByUse),
    (ShaderClockKHR, ByUse),
    (FMAKHR, ByUse),
    (DenormPreserve, ByUse),
    (SignedZeroInfNanPreserve, ByUse),
    (RoundingModeRTE, ByUse),
];

/// Every extension that we write for Vulkan, with the device extension that allows it. All others count as off.
pub const EXTENSIONS: &[(Extension, &str)] = &[
    ("SPV_KHR_non_semantic_info", "VK_KHR_shader_non_semantic_info"),
    ("SPV_KHR_integer_dot_product", "VK_KHR_shader_integer_dot_product"),
    ("SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float"),
    ("SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2"),
    ("SPV_KHR_subgroup_rotate", "VK_KHR_shader_subgroup_rotate"),
    ("SPV_KHR_shader_clock", "VK_KHR_shader_clock"),
    ("SPV_KHR_fma", "VK_KHR_shader_fma"),
];

/// What every module declares.
pub(super) const ESSENTIAL: &[Capability] = &[Shader, PhysicalStorageBufferAddresses, Int64];

/// These are rules of Vulkan itself, so they hold whatever a device's description says.
pub(super) const RULES: Quirks =
    Quirks::NONE.with(&[Quirk::NoIrreducibleLoops, Quirk::ConstantOrders, Quirk::NoAllDevicesScope]);

/// What "Precision and Operation of SPIR-V Instructions" leaves to the device, and the faults of Mesa that are cheap to avoid.
pub(super) const ASSUMED: Quirks = RULES.with(&[
    Quirk::InexactDivision,
    Quirk::InexactDoubleDivision,
    Quirk::InexactNarrowing,
    Quirk::UnfusedFma,
    Quirk::UnfusedFloatFma,
    Quirk::SpeculatesLoads,
    Quirk::NoEmptyParameters,
]);

/// The least `maxPushConstantsSize` before Vulkan 1.4, and from then on.
pub const PUSH_CONSTANT_BYTES: [u64; 2] = [128, 256];

/// For each execution mode that settles how floats behave, the widths for which a device has it, joined by `|`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatControls {
    /// Signed zeros, infinities and NaN are kept.
    pub special_values: u32,
    pub round_to_even: u32,
    pub subnormals: u32,
}

impl Default for FloatControls {
    /// Results depend on the first two. Many devices cannot keep subnormals.
    fn default() -> Self {
        const ALL: u32 = 16 | 32 | 64;
        Self { special_values: ALL, round_to_even: ALL, subnormals: 0 }
    }
}

pub fn condition(capability: u32) -> Option<Condition> {
    CAPABILITIES.iter().find(|row| row.0 as u32 == capability).map(|row| row.1)
}
