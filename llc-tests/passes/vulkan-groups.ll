; RUN: %opt -passes=spirv-vulkan-groups %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: llc -filetype=obj %s -o - | spirv-val --target-env vulkan1.3 -

target triple = "spirv64-unknown-vulkan1.3"

declare i32 @_Z17__spirv_GroupIAddiii(i32, i32, i32) convergent

; CHECK-LABEL: @k(
; CHECK: call {{.*}}__spirv_GroupNonUniformIAdd{{.*}}(i32 3, i32 0, i32 %n)
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %sum = call i32 @_Z17__spirv_GroupIAddiii(i32 3, i32 0, i32 %n)
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
