; RUN: %opt -passes=spirv-local-initializers %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: @tile = internal addrspace(3) global [64 x i32] undef
@tile = internal addrspace(3) global [64 x i32] zeroinitializer

; CHECK: store i32 0, ptr addrspace(3)
; CHECK: __spirv_ControlBarrier
; CHECK: load i32, ptr addrspace(3) @tile
define spir_kernel void @k(ptr addrspace(1) %out) {
  %v = load i32, ptr addrspace(3) @tile
  store i32 %v, ptr addrspace(1) %out
  ret void
}

@listed = internal addrspace(3) global i32 5
@list = internal addrspace(1) constant ptr addrspace(3) @listed

; CHECK-LABEL: @through_a_list
; CHECK: getelementptr {{.*}} @listed,
; CHECK: __spirv_ControlBarrier
define spir_kernel void @through_a_list(ptr addrspace(1) %out) {
  %p = load ptr addrspace(3), ptr addrspace(1) @list
  %v = load i32, ptr addrspace(3) %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}
