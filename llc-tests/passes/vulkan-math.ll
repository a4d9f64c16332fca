; REQUIRES: llvm-22
; RUN: %opt -passes=spirv-vulkan-math %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: llc -filetype=obj %s -o - | spirv-val --target-env vulkan1.3 -

target triple = "spirv64-unknown-vulkan1.3"

; Its functions are in another address space than those of libclc.
target datalayout = "e-i64:64-G1-P9"

declare float @_Z15__spirv_ocl_expf(float)
declare float @llvm.fabs.f32(float)

; CHECK-LABEL: @k(
; CHECK: call {{.*}}float @runtime._Z3expf(float %size)
; CHECK: define internal {{.*}}float @runtime._Z3expf(
define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %size = call float @llvm.fabs.f32(float %x)
  %power = call float @_Z15__spirv_ocl_expf(float %size)
  store float %power, ptr addrspace(1) %out
  ret void
}
