; RUN: %opt -passes='spirv-legalize' %s | FileCheck %s
; RUN: %opt -passes='spirv-legalize,spirv-check' -disable-output %s
; RUN: %opt -passes=spirv-host-pointers %s | FileCheck %s --check-prefix=ALONE
; RUN: %validate

; The host wrote the address in the slice, so it is one of global memory.
; CHECK: [[DATA:%.+]] = load ptr addrspace(1), ptr addrspace(1) %slice
; CHECK: store i32 7, ptr addrspace(1) [[DATA]]
; ALONE: store i32 7, ptr %data
define spir_kernel void @k(ptr addrspace(1) %slice) {
  %data = load ptr, ptr addrspace(1) %slice
  store i32 7, ptr %data
  ret void
}
