//! Pipes and device-side enqueue.

use super::DEVICE_SIDE;
use super::clang::agrees_with_clang;
use crate::support::*;

#[test]
fn pipes_and_device_side_enqueue() {
    let rows = [
        ("ReadPipe %int %a_from %a_generic_int PACKET", "read_pipe(from, $int*)"),
        ("WritePipe %int %a_to %a_global_int PACKET", "write_pipe(to, $int*)"),
        (
            "ReservedReadPipe %int %a_from %a_ticket %a_int %a_generic_int PACKET",
            "read_pipe(from, $reserve_id_t, 1, $int*)",
        ),
        (
            "ReservedWritePipe %int %a_to %a_ticket %a_int %a_generic_int PACKET",
            "write_pipe(to, $reserve_id_t, 1, $int*)",
        ),
        ("ReserveReadPipePackets %ticket %a_from %a_int PACKET", "reserve_read_pipe(from, 1)"),
        (
            "GroupReserveWritePipePackets %ticket %int_2 %a_to %a_int PACKET",
            "work_group_reserve_write_pipe(to, 1)",
        ),
        ("-CommitWritePipe %a_to %a_ticket PACKET", "commit_write_pipe(to, $reserve_id_t)"),
        (
            "-GroupCommitReadPipe %int_3 %a_from %a_ticket PACKET",
            "sub_group_commit_read_pipe(from, $reserve_id_t)",
        ),
        ("GetNumPipePackets %int %a_from PACKET", "get_pipe_num_packets(from)"),
        ("GetMaxPipePackets %int %a_to PACKET", "get_pipe_max_packets(to)"),
        ("IsValidReserveId %bool %a_ticket", "is_valid_reserve_id($reserve_id_t)"),
        ("GetDefaultQueue %queue", "get_default_queue()"),
        ("CreateUserEvent %clk", "create_user_event()"),
        ("-RetainEvent %a_clk", "retain_event($clk_event_t)"),
        ("-ReleaseEvent %a_clk", "release_event($clk_event_t)"),
        ("IsValidEvent %bool %a_clk", "is_valid_event($clk_event_t)"),
        ("-SetUserEventStatus %a_clk %a_int", "set_user_event_status($clk_event_t, 1)"),
        (
            "-CaptureEventProfilingInfo %a_clk %a_int %a_global_char",
            "capture_event_profiling_info($clk_event_t, 1, $global void*)",
        ),
        (
            "EnqueueMarker %int %a_queue %a_int %a_generic_clk %a_generic_clk",
            "enqueue_marker($queue_t, 1, $clk_event_t*, $clk_event_t*)",
        ),
        ("BuildNDRange %ndrange %a_long %a_long %a_long", "ndrange_1D(1, 2, 3)"),
        (
            "BuildNDRange %ndrange %a_sizes %a_sizes %a_sizes",
            "ndrange_3D($private size_t*, $private size_t*, $private size_t*)",
        ),
        (
            "EnqueueKernel %int %a_queue %int_0 %a_ndrange %int_0 %none %none BLOCK",
            "ndrange_t n; enqueue_kernel($queue_t, 0, n, ^{})",
        ),
        (
            "EnqueueKernel %int %a_queue %int_0 %a_private_ndrange %int_1 %a_generic_clk %none BLOCK",
            "enqueue_kernel($queue_t, 0, n, 1, $clk_event_t*, 0, ^{})",
        ),
        (
            "EnqueueKernel %int %a_queue %int_0 %a_ndrange %int_0 %none %none BLOCK %int_64",
            "enqueue_kernel($queue_t, 0, n, ^(local void *p){}, 64u)",
        ),
        (
            "EnqueueKernel %int %a_queue %int_0 %a_ndrange %int_0 %none %a_generic_clk BLOCK %int_64",
            "enqueue_kernel($queue_t, 0, n, 0, 0, $clk_event_t*, ^(local void *p){}, 64u)",
        ),
        ("GetKernelWorkGroupSize %int BLOCK", "get_kernel_work_group_size(^{})"),
        (
            "GetKernelPreferredWorkGroupSizeMultiple %int BLOCK",
            "get_kernel_preferred_work_group_size_multiple(^{})",
        ),
        (
            "GetKernelNDrangeMaxSubGroupSize %int %a_ndrange BLOCK",
            "get_kernel_max_sub_group_size_for_ndrange(n, ^{})",
        ),
        (
            "GetKernelNDrangeSubGroupCount %int %a_ndrange BLOCK",
            "get_kernel_sub_group_count_for_ndrange(n, ^{})",
        ),
    ];
    let whole = |text: &str| {
        text.replace("PACKET", "%int_4 %int_4").replace("BLOCK", "%k %a_generic_char %int_16 %int_8")
    };
    agrees_with_clang(
        for_opencl_2(),
        "CL2.0",
        DEVICE_SIDE,
        &rows.map(|(instruction, call)| (whole(instruction), call.into())),
    );
    lifted(&format!("{DEVICE_SIDE}; %r = OpBuildNDRange %ndrange %long_1 %long_2 %long_3"))
        .has(&["ndrange_1Dmmm(…i64 3, i64 1, i64 2)"]);
}
