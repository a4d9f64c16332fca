; An export keeps inferred pointees only in a module that has a kernel and is not meant for a linker.
; RUN: llc %s -o - | FileCheck %s
; RUN: %validate

define spir_kernel void @entry() {
  ret void
}

; What a callee does with a pointer reaches its caller, also through a variable, so nothing is cast.
; CHECK-LABEL: Begin function reads
; CHECK-NOT: OpBitcast
define float @reads(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  ret float %x
}

define float @passes(ptr addrspace(1) %p) {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %p, ptr %slot
  %q = load ptr addrspace(1), ptr %slot
  %x = call float @reads(ptr addrspace(1) %q)
  ret float %x
}

; CHECK-LABEL: Begin function conflicts
; CHECK: OpBitcast
; CHECK-NOT: OpBitcast
define void @conflicts(ptr %p) {
  store i16 1, ptr %p
  store double 2.0, ptr %p
  store double 3.0, ptr %p
  ret void
}

; CHECK-LABEL: Begin function walks
define ptr @walks(ptr %head) {
entry:
  br label %loop
loop:
  %node = phi ptr [ %head, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node
  %done = icmp eq ptr %next, null
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %node
}
