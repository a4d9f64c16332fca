; RUN: %opt -passes=spirv-bfloat-arithmetic %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK-COUNT-2: fpext bfloat
; CHECK: [[P:%.*]] = fmul float
; CHECK: fptrunc float [[P]] to bfloat
define bfloat @f(bfloat %a, bfloat %b) {
  %r = fmul bfloat %a, %b
  ret bfloat %r
}
