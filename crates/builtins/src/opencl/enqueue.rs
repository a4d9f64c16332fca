//! Device-side enqueue: kernels, their ranges and their events.

use module::spirv::Op;

use super::{Builtin, find};

/// Each takes the range if the instruction does, then the kernel and its block.
pub const KERNEL_QUERIES: [(&str, Op); 4] = [
    ("__get_kernel_work_group_size_impl", Op::GetKernelWorkGroupSize),
    ("__get_kernel_preferred_work_group_size_multiple_impl", Op::GetKernelPreferredWorkGroupSizeMultiple),
    ("__get_kernel_max_sub_group_size_for_ndrange_impl", Op::GetKernelNDrangeMaxSubGroupSize),
    ("__get_kernel_sub_group_count_for_ndrange_impl", Op::GetKernelNDrangeSubGroupCount),
];

/// Each takes the instruction's operands: nothing, or an event, then an integer, then a pointer.
pub const EVENT_FUNCTIONS: [(&str, Op); 7] = [
    ("get_default_queue", Op::GetDefaultQueue),
    ("create_user_event", Op::CreateUserEvent),
    ("retain_event", Op::RetainEvent),
    ("release_event", Op::ReleaseEvent),
    ("is_valid_event", Op::IsValidEvent),
    ("set_user_event_status", Op::SetUserEventStatus),
    ("capture_event_profiling_info", Op::CaptureEventProfilingInfo),
];

/// A function that takes a block, under the unmangled name that clang calls it by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockFunction {
    Enqueue { has_events: bool, has_local_sizes: bool },
    Query(Op),
}

impl BlockFunction {
    pub fn named(symbol: &str) -> Option<Self> {
        let (has_events, has_local_sizes) = match symbol.strip_prefix("__enqueue_kernel_") {
            Some("basic") => (false, false),
            Some("basic_events") => (true, false),
            Some("varargs") => (false, true),
            Some("events_varargs") => (true, true),
            _ => return find(&KERNEL_QUERIES, symbol).map(Self::Query),
        };
        Some(Self::Enqueue { has_events, has_local_sizes })
    }
}

pub(super) fn named(name: &str) -> Option<Builtin> {
    match name {
        "ndrange_1D" => Some(Builtin::Range(1)),
        "ndrange_2D" => Some(Builtin::Range(2)),
        "ndrange_3D" => Some(Builtin::Range(3)),
        "enqueue_marker" => Some(Builtin::Direct { op: Op::EnqueueMarker, scope: None }),
        _ => find(&EVENT_FUNCTIONS, name).map(|op| Builtin::Direct { op, scope: None }),
    }
}
