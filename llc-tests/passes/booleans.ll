; RUN: %opt -passes=spirv-booleans %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: %sum = xor i1 %a, %b
; CHECK: %less = icmp slt i32
; CHECK: %r = select i1 %less, float -1.0{{.*}}, float 0.0
define float @f(i1 %a, i1 %b) {
  %sum = add i1 %a, %b
  %less = icmp slt i1 %sum, %b
  %r = sitofp i1 %less to float
  ret float %r
}
