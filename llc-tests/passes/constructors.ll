; RUN: %opt -passes=spirv-constructors %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK-NOT: llvm.global_ctors
@llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 300, ptr @late, ptr null }, { i32, ptr, ptr } { i32 100, ptr @early, ptr null }, { i32, ptr, ptr } { i32 200, ptr @opaque, ptr null }]

; CHECK: @count = internal addrspace(1) global i32 12
@count = internal addrspace(1) global i32 5

; It could be evaluated, but must run after one that cannot.
define internal void @late() {
  store i32 1, ptr addrspace(1) @count
  ret void
}

; CHECK-NOT: @early
define internal void @early() {
  %old = load i32, ptr addrspace(1) @count
  %new = add i32 %old, 7
  store i32 %new, ptr addrspace(1) @count
  ret void
}

define internal void @opaque() {
  store volatile i32 2, ptr addrspace(1) @count
  ret void
}

; CHECK: define spir_kernel void @spirv_initializer()
; CHECK-NEXT: entry:
; CHECK-NEXT: call void @opaque()
; CHECK-NEXT: call void @late()
; CHECK: !{ptr @spirv_initializer, i32 33}
