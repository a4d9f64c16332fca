; RUN: %opt -passes=spirv-vulkan-division %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: llc -filetype=obj %s -o - | spirv-val --target-env vulkan1.3 -

target triple = "spirv64-unknown-vulkan1.3"

; CHECK: [[QUOTIENT:%.*]] = sdiv i32 %a, %b
; CHECK: [[WHOLE:%.*]] = mul i32 [[QUOTIENT]], %b
; CHECK: sub i32 %a, [[WHOLE]]
define spir_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %rest = srem i32 %a, %b
  store i32 %rest, ptr addrspace(1) %out
  ret void
}
