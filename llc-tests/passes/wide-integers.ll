; RUN: %opt -passes=spirv-wide-integers %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: define [2 x i64] @sum([2 x i64] %a, [2 x i64] %b)
; CHECK: icmp ult i64
define i128 @sum(i128 %a, i128 %b) {
  %r = add i128 %a, %b
  ret i128 %r
}

; The upper half of a 64-bit product costs one instruction.
; CHECK-LABEL: @high
; CHECK: [[HIGH:%.*]] = call {{.*}}__spirv_ocl_u_mul_hi
; CHECK: ret i64 [[HIGH]]
define i64 @high(i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %upper = lshr i128 %product, 64
  %r = trunc i128 %upper to i64
  ret i64 %r
}
