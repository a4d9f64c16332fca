; RUN: %opt -passes='spirv-constant-tables' %s | FileCheck %s
; RUN: %opt -passes='spirv-legalize,spirv-check' -disable-output %s
; RUN: %validate

; CHECK: @read = internal addrspace(2) constant
; CHECK: @mixed = internal addrspace(1) constant
; CHECK: @exported = addrspace(1) constant
@read = internal addrspace(1) constant [2 x i32] [i32 3, i32 5]
@mixed = internal addrspace(1) constant [2 x i32] [i32 7, i32 9]
@exported = addrspace(1) constant i32 11

; CHECK: define internal i32 @at(ptr addrspace(2) %table, i64 %i)
define internal i32 @at(ptr addrspace(1) %table, i64 %i) {
  %p = getelementptr i32, ptr addrspace(1) %table, i64 %i
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

define spir_kernel void @k(ptr addrspace(1) %out, i64 %i) {
  %v = call i32 @at(ptr addrspace(1) @read, i64 %i)
  %c = icmp eq i32 %v, 3
  %either = select i1 %c, ptr addrspace(1) @mixed, ptr addrspace(1) %out
  %w = load i32, ptr addrspace(1) %either
  store i32 %w, ptr addrspace(1) %out
  ret void
}
