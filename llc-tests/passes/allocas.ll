; RUN: %opt -passes=spirv-allocas %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: entry:
; CHECK-DAG: %counted = alloca [4 x i32]
; CHECK-DAG: %bounded = alloca [15 x i16]
; CHECK: loop:
; CHECK-NOT: alloca
define void @f(i64 %n, i1 %again) {
entry:
  br label %loop
loop:
  %counted = alloca i32, i64 4
  %few = and i64 %n, 15
  %bounded = alloca i16, i64 %few
  store i32 1, ptr %counted
  store i16 2, ptr %bounded
  br i1 %again, label %loop, label %done
done:
  ret void
}
