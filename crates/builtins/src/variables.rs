//! The built-in variables of kernels.

use module::grammar::{Enumerant, OperandKind, preview};
use module::spirv::BuiltIn;

/// What a built-in variable holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A `size_t` for each of three dimensions. OpenCL C answers `beyond` for any other dimension.
    PerDimension {
        beyond: u64,
    },
    Size,
    Uint,
    /// A `uint4` with a bit for each work-item of the sub-group.
    Mask,
}

impl Shape {
    pub fn lanes(self) -> u32 {
        match self {
            Self::PerDimension { .. } => 3,
            Self::Size | Self::Uint => 1,
            Self::Mask => 4,
        }
    }

    pub fn lane_bits(self, pointer_bits: u32) -> u32 {
        if matches!(self, Self::PerDimension { .. } | Self::Size) { pointer_bits } else { 32 }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its value of BuiltIn, which rspirv may have no name for.
    pub number: u32,
    /// The OpenCL C function that reads it; empty if there is none.
    pub opencl: &'static str,
    pub shape: Shape,
}

const fn row(built_in: BuiltIn, opencl: &'static str, shape: Shape) -> Variable {
    Variable { number: built_in as u32, opencl, shape }
}

const INDEX: Shape = Shape::PerDimension { beyond: 0 };
const COUNT: Shape = Shape::PerDimension { beyond: 1 };

pub static VARIABLES: [Variable; 24] = [
    row(BuiltIn::GlobalInvocationId, "get_global_id", INDEX),
    row(BuiltIn::LocalInvocationId, "get_local_id", INDEX),
    row(BuiltIn::WorkgroupId, "get_group_id", INDEX),
    row(BuiltIn::GlobalOffset, "get_global_offset", INDEX),
    row(BuiltIn::GlobalSize, "get_global_size", COUNT),
    row(BuiltIn::WorkgroupSize, "get_local_size", COUNT),
    row(BuiltIn::EnqueuedWorkgroupSize, "get_enqueued_local_size", COUNT),
    row(BuiltIn::NumWorkgroups, "get_num_groups", COUNT),
    row(BuiltIn::WorkDim, "get_work_dim", Shape::Uint),
    row(BuiltIn::GlobalLinearId, "get_global_linear_id", Shape::Size),
    row(BuiltIn::LocalInvocationIndex, "get_local_linear_id", Shape::Size),
    row(BuiltIn::SubgroupSize, "get_sub_group_size", Shape::Uint),
    row(BuiltIn::SubgroupMaxSize, "get_max_sub_group_size", Shape::Uint),
    row(BuiltIn::NumSubgroups, "get_num_sub_groups", Shape::Uint),
    row(BuiltIn::NumEnqueuedSubgroups, "get_enqueued_num_sub_groups", Shape::Uint),
    row(BuiltIn::SubgroupId, "get_sub_group_id", Shape::Uint),
    row(BuiltIn::SubgroupLocalInvocationId, "get_sub_group_local_id", Shape::Uint),
    row(BuiltIn::SubgroupEqMask, "get_sub_group_eq_mask", Shape::Mask),
    row(BuiltIn::SubgroupGeMask, "get_sub_group_ge_mask", Shape::Mask),
    row(BuiltIn::SubgroupGtMask, "get_sub_group_gt_mask", Shape::Mask),
    row(BuiltIn::SubgroupLeMask, "get_sub_group_le_mask", Shape::Mask),
    row(BuiltIn::SubgroupLtMask, "get_sub_group_lt_mask", Shape::Mask),
    Variable { number: preview::SUB_DEVICE_ID, opencl: "", shape: Shape::Uint },
    Variable { number: preview::GLOBAL_HARDWARE_THREAD_ID, opencl: "", shape: Shape::Uint },
];

/// What the name of a variable, or of the function that reads it, starts with in LLVM IR.
pub const PREFIX: &str = "__spirv_BuiltIn";

impl Variable {
    pub fn of(built_in: BuiltIn) -> Option<&'static Self> {
        VARIABLES.iter().find(|row| row.number == built_in as u32)
    }

    /// Finds the variable of a name such as `__spirv_BuiltInGlobalSize`.
    pub fn from_friendly_name(name: &str) -> Option<&'static Self> {
        let number = Enumerant::named(OperandKind::BuiltIn, name.strip_prefix(PREFIX)?)?.value;
        VARIABLES.iter().find(|row| row.number == number)
    }

    pub fn is_same_in_work_group(&self) -> bool {
        use BuiltIn::*;
        [WorkgroupId, GlobalOffset, GlobalSize, WorkgroupSize, EnqueuedWorkgroupSize, NumWorkgroups, WorkDim]
            .iter()
            .any(|&built_in| built_in as u32 == self.number)
    }

    pub fn friendly_name(&self) -> String {
        format!("{PREFIX}{}", Enumerant::find(OperandKind::BuiltIn, self.number).map_or("", Enumerant::name))
    }
}
