; RUN: %opt -passes=spirv-vulkan-library %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: llc -filetype=obj %s -o - | spirv-val --target-env vulkan1.3 -

target triple = "spirv64-unknown-vulkan1.3"

declare i32 @_Z18__spirv_ocl_u_haddjj(i32, i32)

; CHECK-LABEL: @k(
; CHECK-DAG: and i32 %a, %b
; CHECK-DAG: xor i32 %a, %b
; CHECK-NOT: call
; CHECK: ret void
define spir_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %mean = call i32 @_Z18__spirv_ocl_u_haddjj(i32 %a, i32 %b)
  store i32 %mean, ptr addrspace(1) %out
  ret void
}
