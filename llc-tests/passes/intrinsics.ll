; RUN: %opt -passes=spirv-intrinsics %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: [[SUM:%.*]] = add i32 %a, %b
; CHECK: icmp ult i32 [[SUM]], %a
; CHECK: __spirv_ocl_rotate
; CHECK: extractelement
; CHECK-NOT: llvm.
define void @f(i32 %a, i32 %b, <4 x i8> %v) {
  call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 %b)
  call i8 @llvm.vector.reduce.xor.v4i8(<4 x i8> %v)
  ret void
}

; CHECK-LABEL: @fenced
; CHECK: store volatile float %x
; CHECK-NEXT: load volatile float
define float @fenced(float %x) {
  %r = call float @llvm.arithmetic.fence.f32(float %x)
  ret float %r
}
declare float @llvm.arithmetic.fence.f32(float)
