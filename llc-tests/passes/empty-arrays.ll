; RUN: %opt -passes=spirv-empty-arrays %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: define { i32, {} } @f({ i32, {} } %v)
define { i32, [0 x i8] } @f({ i32, [0 x i8] } %v) {
  ret { i32, [0 x i8] } %v
}
