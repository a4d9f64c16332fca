; RUN: %opt -passes='spirv-pointer-loops<device=rusticl>' %s | FileCheck %s
; RUN: %opt -passes=spirv-pointer-loops %s | FileCheck %s --check-prefix=KEPT
; RUN: %opt -passes='spirv-legalize<device=rusticl>,spirv-check<device=rusticl>' -disable-output %s
; KEPT-NOT: xor

; CHECK: br i1 %is.read, label %advance, label %read
; CHECK: [[HIDDEN:%.+]] = xor i1 %is.far, %
; CHECK: br i1 [[HIDDEN]], label %done, label %advance
define ptr addrspace(1) @f(ptr addrspace(1) %start) {
entry:
  br label %read
read:
  %inside = phi ptr addrspace(1) [ %start, %entry ], [ %after, %read ]
  %after = getelementptr i8, ptr addrspace(1) %inside, i64 1
  %byte = load i8, ptr addrspace(1) %inside
  %is.read = icmp eq i8 %byte, 0
  br i1 %is.read, label %advance, label %read
advance:
  %count = phi i32 [ 0, %read ], [ %more, %advance ]
  %at = phi ptr addrspace(1) [ %start, %read ], [ %next, %advance ]
  %next = getelementptr i8, ptr addrspace(1) %at, i64 4
  %more = add i32 %count, 1
  %is.far = icmp eq i32 %count, 2
  br i1 %is.far, label %done, label %advance
done:
  ret ptr addrspace(1) %next
}
