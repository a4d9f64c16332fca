; RUN: %opt -passes=spirv-layout %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

%gap = type { i16, [0 x i64], i16 }

; CHECK: define void @f(ptr byval({ [2 x i64] }) align 8 %copy
; CHECK: alloca [2 x i32]
; CHECK: getelementptr i8, ptr %copy, i64 8
; CHECK: getelementptr { i8, i32 }, ptr %v
define void @f(ptr byval(%gap) %copy) {
  %v = alloca { i1, i24 }
  %last = getelementptr %gap, ptr %copy, i64 0, i32 2
  %plain = getelementptr { i8, i32 }, ptr %v, i64 0, i32 1
  ret void
}
