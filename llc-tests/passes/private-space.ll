; RUN: %opt -passes=spirv-private-space %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: target datalayout = "e-i64:64"
target datalayout = "e-i64:64-A4"

; CHECK: [[P:%.*]] = alloca i32, align 4{{$}}
; CHECK: addrspacecast ptr [[P]] to ptr addrspace(4)
define void @f() {
  %p = alloca i32, addrspace(4)
  call void @llvm.lifetime.start.p4(i64 4, ptr addrspace(4) %p)
  store i32 1, ptr addrspace(4) %p
  ret void
}
