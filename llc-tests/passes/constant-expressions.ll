; RUN: %opt -passes=spirv-constant-expressions %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

@g = addrspace(1) global [4 x i32] zeroinitializer

; CHECK: entry:
; CHECK-NEXT: [[P:%.*]] = getelementptr i8, ptr addrspace(1) @g, i64 4
; CHECK: phi ptr addrspace(1) [ [[P]], %entry ], [ [[P]], %entry ]
; CHECK: insertvalue { i32, ptr addrspace(1) } { i32 1, ptr addrspace(1) poison }, ptr addrspace(1) @g, 1
define { i32, ptr addrspace(1) } @f(i1 %c) {
entry:
  br i1 %c, label %next, label %next
next:
  %p = phi ptr addrspace(1) [ getelementptr (i8, ptr addrspace(1) @g, i64 4), %entry ], [ getelementptr (i8, ptr addrspace(1) @g, i64 4), %entry ]
  store i32 1, ptr addrspace(1) %p
  ret { i32, ptr addrspace(1) } { i32 1, ptr addrspace(1) @g }
}
