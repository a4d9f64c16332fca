//! Pipes and enqueuing from the device. They need objects that the test device cannot bind, so they are built
//! and read, not run.

use crate::assembly::{build, function, kernel, translate};

#[test]
fn pipes_get_their_packet_type_from_uses_in_callees() {
    let take = function(
        "take",
        "void",
        &[("from", "reader"), ("into", "x_uint4")],
        "%got = OpReadPipe %uint %from %into %uint_16 %uint_16
        %ticket = OpGroupReserveReadPipePackets %reservation %uint_2 %from %uint_2 %uint_16 %uint_16
        %valid = OpIsValidReserveId %bool %ticket
        %again = OpReservedReadPipe %uint %from %ticket %uint_1 %into %uint_16 %uint_16
        OpGroupCommitReadPipe %uint_2 %from %ticket %uint_16 %uint_16; OpReturn",
    );
    let body = "%generic = OpPtrCastToGeneric %x_uint4 %out; %call = OpFunctionCall %void %take %in %generic
        %sent = OpWritePipe %uint %next %generic %uint_6 %uint_2
        %room = OpGetMaxPipePackets %uint %next %uint_6 %uint_2
        %slot = OpReserveWritePipePackets %reservation %next %room %uint_6 %uint_2
        OpCommitWritePipe %next %slot %uint_6 %uint_2";
    let program = translate(&format!(
        "OpCapability Pipes; %reader = OpTypePipe ReadOnly; %writer = OpTypePipe WriteOnly
        %reservation = OpTypeReserveId\n{take}{}",
        kernel(&[("out", "g_uint4"), ("in", "reader"), ("next", "writer")], body)
    ));
    let kernel = program.source.split_once("kernel void test").expect("the kernel").1;
    assert!(
        kernel.contains("read_only pipe packet16_align16")
            && kernel.contains("write_only pipe packet6_align2"),
        "{kernel}"
    );
    assert!(program.source.contains("work_group_commit_read_pipe("));
    build(&program);
}

#[test]
fn an_enqueued_function_becomes_a_block() {
    let child = function(
        "child",
        "void",
        &[("captured", "x_uchar"), ("scratch", "l_uchar")],
        "%field = OpBitcast %x_g_uint %captured; %buffer = OpLoad %g_uint %field; OpStore %buffer %uint_7
        OpReturn",
    );
    let body = "%captures = OpVariable %p_g_uint Function; %done = OpVariable %p_event Function
    OpStore %captures %out
        %bytes = OpBitcast %p_uchar %captures; %literal = OpPtrCastToGeneric %x_uchar %bytes
        %returned = OpPtrCastToGeneric %x_event %done
        %sizes = OpCompositeConstruct %a2_ulong %ulong_2 %ulong_3
        %range = OpBuildNDRange %ndrange %sizes %null_a2_ulong %null_a2_ulong
        %single = OpBuildNDRange %ndrange %ulong_4 %ulong_2 %ulong_1; %default = OpGetDefaultQueue %queue
        %status = OpEnqueueKernel %uint %default %uint_1 %range %uint_0 %null_x_event %returned %child %literal %uint_8 %uint_8 %uint_64
        %marked = OpEnqueueMarker %uint %default %uint_1 %returned %returned
        %size = OpGetKernelWorkGroupSize %uint %child %literal %uint_8 %uint_8
        %user = OpCreateUserEvent %event; %valid = OpIsValidEvent %bool %user
        OpRetainEvent %user; OpSetUserEventStatus %user %uint_0; OpReleaseEvent %user";
    let program = translate(&format!(
        "OpCapability DeviceEnqueue; %event = OpTypeDeviceEvent; %queue = OpTypeQueue
        %ndrange = OpTypeStruct %uint %a3_ulong %a3_ulong %a3_ulong\n{child}{}",
        kernel(&[("out", "g_uint")], body)
    ));
    for expected in
        ["enqueue_kernel(", "^(local void *", "ndrange_1D(1ul, 4ul, 2ul)", "get_kernel_work_group_size(^"]
    {
        assert!(program.source.contains(expected), "{expected}: {}", program.source);
    }
    build(&program);
}
