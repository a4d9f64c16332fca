; RUN: %opt -passes=spirv-hints %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK-LABEL: @f(
; CHECK-NEXT: alloca
; CHECK-NEXT: add i64 %x, -1
; CHECK-NOT: llvm.
define i64 @f(i64 %x, i1 %c) {
  %p = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %p)
  call void @llvm.assume(i1 %c)
  %likely = call i64 @llvm.expect.i64(i64 %x, i64 1)
  %size = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  %r = add i64 %likely, %size
  ret i64 %r
}
