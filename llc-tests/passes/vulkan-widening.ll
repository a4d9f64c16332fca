; RUN: %opt -passes=spirv-vulkan-widening %s | FileCheck %s
; RUN: llc -filetype=obj %s -o - | spirv-val --target-env vulkan1.3 -

target triple = "spirv64-unknown-vulkan1.3"

; CHECK: [[FLOAT:%.*]] = fpext half %x to float
; CHECK: fpext float [[FLOAT]] to double
define spir_kernel void @k(ptr addrspace(1) %out, half %x) {
  %wide = fpext half %x to double
  store double %wide, ptr addrspace(1) %out
  ret void
}
