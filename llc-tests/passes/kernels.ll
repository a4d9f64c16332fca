; RUN: %opt -passes=spirv-kernels %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: define spir_kernel void @odd(i8 %flag, i32 %n, ptr byval({ i32, i8 }) %pair, ptr byval({ <5 x float> }) %v)
; CHECK: trunc i8 %flag to i1
; CHECK: trunc i32 %n to i24
; CHECK: load { i32, i8 }, ptr %pair
define spir_kernel void @odd(i1 %flag, i24 %n, { i32, i8 } %pair, <5 x float> %v) {
  call void @use(i1 %flag, i24 %n, { i32, i8 } %pair, <5 x float> %v)
  ret void
}
declare void @use(i1, i24, { i32, i8 }, <5 x float>)

; CHECK: define spir_kernel void @inner(
; CHECK: call spir_func void @inner.body(
; CHECK: define internal spir_func void @inner.body(
define spir_kernel void @inner(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}

; CHECK: define spir_kernel void @outer(
; CHECK: call spir_func void @inner.body(
define spir_kernel void @outer(ptr addrspace(1) %out) {
  call spir_func void @inner(ptr addrspace(1) %out)
  ret void
}
