; RUN: %opt -passes=spirv-lane-indices %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: [[I:%.*]] = zext i2 %i to i32
; CHECK: insertelement <4 x i8> %v, i8 poison, i32 [[I]]
define <4 x i8> @f(<4 x i8> %v, i2 %i) {
  %none = extractelement <4 x i8> %v, i32 9
  %r = insertelement <4 x i8> %v, i8 %none, i2 %i
  ret <4 x i8> %r
}
