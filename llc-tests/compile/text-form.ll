; RUN: llc %s -o - | FileCheck %s --strict-whitespace
; What spirv-as makes of the text is the binary.
; RUN: llc %s -o - | spirv-as --preserve-numeric-ids --target-env spv1.4 -o - - | spirv-dis --no-header - > %t.text
; RUN: llc %s -o - -filetype=obj | spirv-dis --no-header - | diff - %t.text

; CHECK: {{^	}}OpMemoryModel Physical64 OpenCL
; CHECK-DAG: {{^	}}%[[#]] = OpConstant %[[#]] 1.5{{$}}
; CHECK-DAG: = OpConstant %[[#]] 0x1p+128{{$}}
; CHECK-DAG: = OpConstant %[[#]] -0x1.8p+1024{{$}}
; CHECK-DAG: = OpConstant %[[#]] 4294967295{{$}}
; CHECK-DAG: = OpConstantNull
; CHECK: = OpFunction %[[#]] None %[[#]] {{ *}}; -- Begin function f
; CHECK: = OpLoad %[[#]] %[[#]] Volatile|Aligned 4
; CHECK: = OpExtInst %[[#]] %[[#]] sqrt %[[#]]
; CHECK: {{^ +}}; -- End function
define void @f(ptr %p) {
  %x = load volatile float, ptr %p
  %y = call float @llvm.sqrt.f32(float %x)
  store { float, float, double, i32, i32, half, float, float } { float 1.5, float 0x7FF0000000000000, double 0xFFF8000000000000, i32 -1, i32 0, half 0xH0001, float -0.0, float 0x36A0000000000000 }, ptr %p
  ret void
}
