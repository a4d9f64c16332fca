; RUN: %opt -passes=spirv-exact-division %s | FileCheck %s
; RUN: %opt -passes='spirv-exact-division<device=pocl>' %s | FileCheck %s --check-prefix=EXACT
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate
; EXACT-NOT: @spirv.

; CHECK-LABEL: @quotients(
; CHECK-COUNT-2: call spir_func float @spirv.divide.float(
; CHECK: fdiv <2 x float> %exact, %b, !fpmath
; CHECK: fdiv arcp
define <2 x float> @quotients(<2 x float> %a, <2 x float> %b) {
  %exact = fdiv <2 x float> %a, %b
  %bounded = fdiv <2 x float> %exact, %b, !fpmath !{float 2.5}
  %loose = fdiv arcp <2 x float> %bounded, %b
  ret <2 x float> %loose
}

; CHECK-LABEL: @root(
; CHECK: [[WIDE:%.+]] = fpext half %x to float
; CHECK: [[ROOT:%.+]] = call spir_func float @spirv.sqrt.float(float [[WIDE]])
; CHECK: fptrunc float [[ROOT]] to half
define half @root(half %x) {
  %root = call half @llvm.sqrt.f16(half %x)
  ret half %root
}

declare half @llvm.sqrt.f16(half)

; CHECK: define internal spir_func float @spirv.divide.float(
; CHECK: define internal spir_func float @spirv.sqrt.float(
