; RUN: %opt -passes=spirv-odd-integers %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: define internal i1 @f(i16 %a, i16 %b)
; CHECK: [[SUM:%.*]] = add i16 %a, %b
; CHECK: and i16 [[SUM]], 4095
; CHECK: ashr i16 {{.*}}, 4
; CHECK: icmp slt i16
define internal i1 @f(i12 %a, i12 %b) {
  %sum = add i12 %a, %b
  %r = icmp slt i12 %sum, %b
  ret i1 %r
}
