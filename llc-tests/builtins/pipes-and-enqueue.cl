// RUN: %clang -cl-std=CL2.0 -O1 %s > %t.bc
// RUN: llc %t.bc -o - | FileCheck %s --implicit-check-not=Import
// RUN: llc %t.bc -o - | declares Linkage Int8 Int64 GenericPointer Pipes DeviceEnqueue
// RUN: llc -filetype=obj %t.bc -o - | spirv-val -
// RUN: %clang -cl-std=CL2.0 -O0 %s | llc -filetype=obj | spirv-val -
// RUN: llc -filetype=obj %t.bc -o - | spirv-translate -r --spirv-target-env=CL2.0 | llc | FileCheck %s

// CHECK: OpReadPipe
// CHECK: OpReserveWritePipePackets
// CHECK: OpIsValidReserveId
// CHECK: OpReservedWritePipe
// CHECK: OpCommitWritePipe
// CHECK: OpGroupReserveReadPipePackets
// CHECK: OpGroupCommitReadPipe
// CHECK: OpGetNumPipePackets
int pipes(read_only pipe int in, write_only pipe int out, global int *n) {
  read_pipe(in, n);
  reserve_id_t place = reserve_write_pipe(out, 2);
  n[1] = is_valid_reserve_id(place);
  write_pipe(out, place, 1, n);
  commit_write_pipe(out, place);
  work_group_commit_read_pipe(in, work_group_reserve_read_pipe(in, 2));
  return get_pipe_num_packets(in);
}

// CHECK: OpGetDefaultQueue
// CHECK: OpCreateUserEvent
// CHECK: OpBuildNDRange
// CHECK: OpEnqueueKernel
// CHECK: OpBuildNDRange
// CHECK: OpEnqueueKernel
// CHECK: OpEnqueueMarker
// CHECK: OpReleaseEvent
// CHECK: OpCaptureEventProfilingInfo
// CHECK: OpGetKernelWorkGroupSize
int enqueues(global int *n) {
  queue_t queue = get_default_queue();
  size_t sizes[2] = {2, 3};
  clk_event_t done, start = create_user_event();
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(4), ^{ n[0] = 1; });
  enqueue_kernel(queue, 0, ndrange_2D(sizes, sizes), 1, &start, &done, ^(local void *a, local void *b) { n[1] = 1; }, 16u, 32u);
  enqueue_marker(queue, 1, &start, &done);
  release_event(start);
  capture_event_profiling_info(done, CLK_PROFILING_COMMAND_EXEC_TIME, n);
  return get_kernel_work_group_size(^{});
}
