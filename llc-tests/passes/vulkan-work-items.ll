; RUN: %opt -passes=spirv-vulkan-work-items %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: llc -filetype=obj %s -o - | spirv-val --target-env vulkan1.3 -

target triple = "spirv64-unknown-vulkan1.3"

declare i64 @_Z25__spirv_BuiltInGlobalSizei(i32)

; The number of groups is built-in 24, and their size is 25.
; CHECK-LABEL: @k(
; CHECK-DAG: call spir_func i32 @spirv.vulkan.input{{.*}}(i32 24, i32 1)
; CHECK-DAG: call spir_func i32 @spirv.vulkan.input{{.*}}(i32 25, i32 1)
; CHECK: mul
define spir_kernel void @k(ptr addrspace(1) %out) {
  %size = call i64 @_Z25__spirv_BuiltInGlobalSizei(i32 1)
  store i64 %size, ptr addrspace(1) %out
  ret void
}
