; RUN: %opt -passes='spirv-returns' %s | FileCheck %s
; RUN: %opt -passes='spirv-legalize,spirv-check' -disable-output %s
; RUN: %validate

; CHECK-COUNT-2: br label %return
; CHECK: ret void
; CHECK-NOT: ret void
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %c = icmp eq i32 %n, 0
  br i1 %c, label %early, label %late
early:
  ret void
late:
  store i32 %n, ptr addrspace(1) %out
  ret void
}
