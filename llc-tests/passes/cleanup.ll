; RUN: %opt -passes=spirv-cleanup %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK-NOT: llvm.used
; CHECK-NOT: alias
@llvm.used = appending global [1 x ptr] [ptr @long]
@short = alias i32 (i32), ptr @long

; CHECK-LABEL: define i32 @long
; CHECK-NOT: dead
define i32 @long(i32 %x) {
entry:
  br label %join
dead:
  %self = add i32 %self, 1
  br label %join
join:
  %r = phi i32 [ %x, %entry ], [ %self, %dead ]
  ret i32 %r
}
; CHECK-LABEL: define i32 @short
; CHECK: call i32 @long

; CHECK-LABEL: define i32 @user
; CHECK: call i32 @long
define i32 @user() {
  %r = call i32 @short(i32 1)
  ret i32 %r
}
