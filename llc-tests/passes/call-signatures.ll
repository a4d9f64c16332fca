; RUN: %opt -passes=spirv-call-signatures %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

define i64 @callee(i64 %x, ptr %p) {
  ret i64 %x
}

; CHECK-LABEL: define i32 @caller
; CHECK-NEXT: %[[WIDE:.*]] = sext i16 %n to i64
; CHECK-NEXT: %[[RESULT:.*]] = call i64 @callee(i64 %[[WIDE]], ptr null)
; CHECK-NEXT: trunc i64 %[[RESULT]] to i32
; CHECK-NEXT: call i64 @callee(i64 1, ptr %p)
define i32 @caller(i16 %n, ptr %p) {
  %result = call i32 @callee(i16 signext %n)
  call void @callee(i64 1, ptr %p, float 2.0)
  ret i32 %result
}
