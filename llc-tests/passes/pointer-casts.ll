; RUN: %opt -passes=spirv-pointer-casts %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: [[N:%.*]] = ptrtoint ptr addrspace(2) %p
; CHECK: [[G:%.*]] = inttoptr i64 [[N]] to ptr addrspace(1)
; CHECK: [[Q:%.*]] = addrspacecast ptr addrspace(1) [[G]] to ptr addrspace(4)
; CHECK: select i1 %c, ptr addrspace(4) [[Q]], ptr addrspace(4) null
define ptr addrspace(4) @f(ptr addrspace(2) %p, i1 %c) {
  %q = addrspacecast ptr addrspace(2) %p to ptr addrspace(4)
  %null = addrspacecast ptr null to ptr addrspace(4)
  %r = select i1 %c, ptr addrspace(4) %q, ptr addrspace(4) %null
  ret ptr addrspace(4) %r
}
