//! Vector loads and stores, barriers, fences, asynchronous copies and address space functions.

use module::spirv::{FPRoundingMode, MemorySemantics, OpenclStd100Op as Std, Scope};

use super::{Builtin, find};
use crate::friendly::Conversion;
use crate::signature::split_number;
use crate::space;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// Takes fence flags, and perhaps a memory scope.
    Barrier(Scope),
    /// Takes fence flags.
    Fence(MemorySemantics),
    /// Takes fence flags, a memory order and a memory scope.
    WorkItemFence,
    AsyncCopy,
    AsyncStridedCopy,
    WaitGroupEvents,
    /// Casts a generic pointer to this address space, or gives null.
    ToSpace(u32),
    GetFence,
}

pub const FUNCTIONS: [(&str, Function); 14] = [
    ("barrier", Function::Barrier(Scope::Workgroup)),
    ("work_group_barrier", Function::Barrier(Scope::Workgroup)),
    ("sub_group_barrier", Function::Barrier(Scope::Subgroup)),
    ("mem_fence", Function::Fence(MemorySemantics::ACQUIRE_RELEASE)),
    ("read_mem_fence", Function::Fence(MemorySemantics::ACQUIRE)),
    ("write_mem_fence", Function::Fence(MemorySemantics::RELEASE)),
    ("atomic_work_item_fence", Function::WorkItemFence),
    ("async_work_group_copy", Function::AsyncCopy),
    ("async_work_group_strided_copy", Function::AsyncStridedCopy),
    ("wait_group_events", Function::WaitGroupEvents),
    ("to_global", Function::ToSpace(space::GLOBAL)),
    ("to_local", Function::ToSpace(space::LOCAL)),
    ("to_private", Function::ToSpace(space::PRIVATE)),
    ("get_fence", Function::GetFence),
];

/// `CLK_LOCAL_MEM_FENCE`, `CLK_GLOBAL_MEM_FENCE` and `CLK_IMAGE_MEM_FENCE`.
pub const FENCE_FLAGS: [(u32, MemorySemantics); 3] = [
    (1, MemorySemantics::WORKGROUP_MEMORY),
    (2, MemorySemantics::CROSS_WORKGROUP_MEMORY),
    (4, MemorySemantics::IMAGE_MEMORY),
];

/// Local and global memory, both of which an ordered atomic covers.
pub const SHARED_MEMORY: MemorySemantics =
    MemorySemantics::WORKGROUP_MEMORY.union(MemorySemantics::CROSS_WORKGROUP_MEMORY);

/// `memory_order_seq_cst`, the order of an atomic that names none.
pub const DEFAULT_ORDER: u32 = 5;

/// The values of `memory_order`.
pub const MEMORY_ORDERS: [(u32, MemorySemantics); 5] = [
    (0, MemorySemantics::RELAXED),
    (2, MemorySemantics::ACQUIRE),
    (3, MemorySemantics::RELEASE),
    (4, MemorySemantics::ACQUIRE_RELEASE),
    (DEFAULT_ORDER, MemorySemantics::SEQUENTIALLY_CONSISTENT),
];

/// The values of `memory_scope`.
pub const MEMORY_SCOPES: [(u32, Scope); 5] = [
    (0, Scope::Invocation),
    (1, Scope::Workgroup),
    (2, Scope::Device),
    (3, Scope::CrossDevice),
    (4, Scope::Subgroup),
];

/// A `vload` or `vstore` function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VectorAccess {
    pub instruction: Std,
    pub lanes: u32,
    pub rounding: Option<FPRoundingMode>,
}

/// Each name's stem, whether a lane count and a rounding mode follow it, and its instruction.
pub const VECTOR_ACCESSES: [(&str, bool, bool, Std); 14] = [
    ("vload", true, false, Std::vloadn),
    ("vstore", true, false, Std::vstoren),
    ("vload_half", false, false, Std::vload_half),
    ("vload_half", true, false, Std::vload_halfn),
    ("vloada_half", true, false, Std::vloada_halfn),
    ("vstore_half", false, false, Std::vstore_half),
    ("vstore_half", false, true, Std::vstore_half_r),
    ("vstore_half", true, false, Std::vstore_halfn),
    ("vstore_half", true, true, Std::vstore_halfn_r),
    ("vstorea_half", true, false, Std::vstorea_halfn),
    ("vstorea_half", true, true, Std::vstorea_halfn_r),
    ("vloada_half", false, false, Std::vload_half),
    ("vstorea_half", false, false, Std::vstore_half),
    ("vstorea_half", false, true, Std::vstore_half_r),
];

pub(super) fn named(name: &str) -> Option<Builtin> {
    find(&FUNCTIONS, name).map(Builtin::Memory).or_else(|| vector_access(name).map(Builtin::VectorAccess))
}

fn vector_access(name: &str) -> Option<VectorAccess> {
    let (name, Conversion { rounding, saturated: false }) = Conversion::strip(name) else { return None };
    VECTOR_ACCESSES.iter().find_map(|&(stem, has_lanes, is_rounded, instruction)| {
        let (lanes, rest) = split_number(name.strip_prefix(stem)?);
        let matches = rest.is_empty() && lanes.is_some() == has_lanes && rounding.is_some() == is_rounded;
        matches.then_some(VectorAccess { instruction, lanes: lanes.unwrap_or(1), rounding })
    })
}
