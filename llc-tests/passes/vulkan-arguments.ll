; RUN: %opt -passes=spirv-vulkan-arguments %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: llc -filetype=obj %s -o - | spirv-val --target-env vulkan1.3 -

target triple = "spirv64-unknown-vulkan1.3"

; CHECK: [[WORD:%.*]] = call spir_func i32 @spirv.vulkan.argument{{.*}}(i32 1, i32 0)
; CHECK: trunc i32 [[WORD]] to i16
define spir_kernel void @k(ptr addrspace(1) %out, i16 %n) {
  store i16 %n, ptr addrspace(1) %out
  ret void
}
