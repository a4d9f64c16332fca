; RUN: %opt -passes=spirv-vulkan-accesses %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: llc -filetype=obj %s -o - | spirv-val --target-env vulkan1.3 -

target triple = "spirv64-unknown-vulkan1.3"

; CHECK-COUNT-2: load i16
; CHECK: store i32
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %word = load i32, ptr addrspace(1) %in, align 2
  store i32 %word, ptr addrspace(1) %out
  ret void
}
