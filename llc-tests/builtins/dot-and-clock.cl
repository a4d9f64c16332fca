// RUN: %clang -cl-std=CL3.0 -O1 %s > %t.bc
// RUN: llc --spirv-ext=+SPV_KHR_shader_clock -mtriple=spirv64v1.6 %t.bc -o %t.s
// RUN: FileCheck %s < %t.s
// RUN: declares Linkage Int8 Int64 DotProduct DotProductInput4x8Bit DotProductInput4x8BitPacked ShaderClockKHR SPV_KHR_shader_clock < %t.s
// RUN: llc --spirv-ext=all -filetype=obj %t.bc -o - | spirv-val -
// RUN: not llc %t.bc -o - 2>&1 | FileCheck %s --check-prefix=REFUSED

// CHECK: %[[#UNSIGNED:]] = OpFunctionParameter
// CHECK: %[[#SIGNED:]] = OpFunctionParameter
// CHECK: OpSUDot %[[#]] %[[#SIGNED]] %[[#UNSIGNED]]
int mixed(uchar4 a, char4 b) { return dot(a, b); }
// CHECK: OpUDotAccSat {{.*}} PackedVectorFormat4x8Bit
uint packed(uint a, uint b) { return dot_acc_sat_4x8packed_uu_uint(a, b, 5); }
// CHECK: OpReadClockKHR
// REFUSED: requires the following SPIR-V extension: SPV_KHR_shader_clock
ulong now(void) { return clock_read_device(); }
