; RUN: %opt -passes=spirv-vectors %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: define { <16 x i8>, <4 x i8>, i8 } @long(
; CHECK: add <16 x i8>
; CHECK: add <4 x i8>
; CHECK: add i8
define <21 x i8> @long(<21 x i8> %a, <21 x i8> %b) {
  %r = add <21 x i8> %a, %b
  ret <21 x i8> %r
}

; CHECK: define float @single(float %a)
define <1 x float> @single(<1 x float> %a) {
  ret <1 x float> %a
}

; CHECK: define { ptr, ptr } @addresses(
; CHECK-COUNT-2: getelementptr i32, ptr %base
define <2 x ptr> @addresses(ptr %base, <2 x i64> %i) {
  %r = getelementptr i32, ptr %base, <2 x i64> %i
  ret <2 x ptr> %r
}
