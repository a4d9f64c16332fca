; RUN: %opt -passes=spirv-freeze %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: %sum = add i32 %a, %b
; CHECK: %pair = insertvalue [2 x i32] zeroinitializer, i32 %sum, 0
; CHECK-NEXT: ret [2 x i32] %pair
define [2 x i32] @f(i32 %a, i32 %b) {
  %sum = add nsw i32 %a, %b
  %pair = insertvalue [2 x i32] poison, i32 %sum, 0
  %frozen = freeze [2 x i32] %pair
  ret [2 x i32] %frozen
}

; CHECK: [[WHOLE:%.+]] = call i8 @llvm.fptoui.sat.i8.f32(float %x)
; CHECK-NEXT: ret i8 [[WHOLE]]
define i8 @convert(float %x) {
  %whole = fptoui float %x to i8
  %frozen = freeze i8 %whole
  ret i8 %frozen
}
