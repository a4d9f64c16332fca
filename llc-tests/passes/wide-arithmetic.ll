; RUN: %opt -passes=spirv-wide-arithmetic %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: call {{.*}} @spirv.divide.i128(
; CHECK: sitofp i64
; CHECK: @llvm.ldexp
; CHECK: define internal {{.*}} @spirv.divide.i128(
define float @f(i128 %a, i128 %b) {
  %q = udiv i128 %a, %b
  %r = uitofp i128 %q to float
  ret float %r
}
