// RUN: %clang -O1 %s | llc | FileCheck %s
// RUN: %clang -O0 %s | llc -filetype=obj | spirv-val -
// RUN: %clang -O1 -cl-fast-relaxed-math -ffp-contract=fast %s | llc | FileCheck %s --check-prefix=FAST --implicit-check-not=ContractionOff

// CHECK: OpEntryPoint Kernel %[[#K:]] "k"
// CHECK-NOT: OpEntryPoint
// CHECK: OpExecutionMode %[[#K]] LocalSize 8 2 1
// CHECK: OpExecutionMode %[[#K]] LocalSizeHint 4 1 1
// CHECK: OpExecutionMode %[[#K]] SubgroupSize 16
// CHECK: OpExecutionMode %[[#K]] VecTypeHint 262149
// CHECK: OpExecutionMode %[[#K]] ContractionOff
// CHECK: OpSource OpenCL_C 102000
// CHECK: FuncParamAttr ByVal
// FAST: FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|Fast
typedef struct { float scale; int unused; } Settings;

__attribute__((reqd_work_group_size(8, 2, 1), work_group_size_hint(4, 1, 1)))
__attribute__((intel_reqd_sub_group_size(16), vec_type_hint(float4)))
kernel void k(global float *data, Settings settings) { data[get_global_id(0)] *= settings.scale; }
