; RUN: %opt -passes=spirv-printf %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: @format.constant = internal addrspace(2) constant [4 x i8] c"%d\0A\00"
@format = private constant [4 x i8] c"%d\0A\00"

; CHECK: @_Z18__spirv_ocl_printfPU3AS2Kcz(ptr addrspace(2) @format.constant, i32 %n)
define spir_kernel void @k(i32 %n) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret void
}
declare i32 @printf(ptr, ...)
