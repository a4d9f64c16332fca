; RUN: %opt -passes=spirv-vulkan-arrays %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: llc -filetype=obj %s -o - | spirv-val --target-env vulkan1.3 -

target triple = "spirv64-unknown-vulkan1.3"

; CHECK-LABEL: @k(
; CHECK-NOT: alloca
; CHECK: [[ELEMENT:%.*]] = call spir_func ptr @spirv.vulkan.element
; CHECK: store i32 {{.*}}, ptr [[ELEMENT]]
define spir_kernel void @k(ptr addrspace(1) %out, i64 %i, float %x) {
  %table = alloca [8 x float]
  %place = getelementptr float, ptr %table, i64 %i
  store float %x, ptr %place
  %first = load i32, ptr %table
  store i32 %first, ptr addrspace(1) %out
  ret void
}
