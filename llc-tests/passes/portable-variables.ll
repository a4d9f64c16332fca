; RUN: %opt -passes='spirv-portable-variables<portable>' %s | FileCheck %s

; CHECK: [[WHOLE:%.*]] = getelementptr inbounds [2 x ptr], ptr %slots, i64 0
; CHECK: getelementptr i8, ptr [[WHOLE]], i64 8
define void @f(ptr %p) {
  %slots = alloca [2 x ptr]
  %second = getelementptr i8, ptr %slots, i64 8
  store ptr %p, ptr %second
  ret void
}
