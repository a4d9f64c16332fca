; RUN: %opt -passes=spirv-constructors %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK-NOT: llvm.global_ctors
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 200, ptr @late, ptr null }, { i32, ptr, ptr } { i32 100, ptr @early, ptr null }]

define internal void @late() {
  ret void
}

define internal void @early() {
  ret void
}

; CHECK: define spir_kernel void @spirv_initializer()
; CHECK: call void @early()
; CHECK-NEXT: call void @late()
; CHECK: !{ptr @spirv_initializer, i32 33}
