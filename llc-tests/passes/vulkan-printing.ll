; RUN: %opt -passes=spirv-vulkan-printing %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: llc -filetype=obj %s -o - | spirv-val --target-env vulkan1.3 -

target triple = "spirv64-unknown-vulkan1.3"

@format = private addrspace(2) constant [3 x i8] c"%d\00"

declare i32 @_Z18__spirv_ocl_printfPU3AS2Kcz(ptr addrspace(2), ...)

; CHECK-LABEL: @k(
; CHECK-NOT: call {{.*}}printf
; CHECK: store i32 %n, ptr addrspace(1)
define spir_kernel void @k(i32 %n) {
  call i32 (ptr addrspace(2), ...) @_Z18__spirv_ocl_printfPU3AS2Kcz(ptr addrspace(2) @format, i32 %n)
  ret void
}
