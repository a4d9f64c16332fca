; RUN: %opt -passes='spirv-scopes' %s | FileCheck %s
; RUN: %opt -passes='spirv-legalize,spirv-check' -disable-output %s
; RUN: %validate

; A fence on images may have the scope of one work-item.
; CHECK: @__spirv_AtomicIAdd(ptr addrspace(1) %p, i32 2, i32 0, i32 1)
; CHECK: @__spirv_MemoryBarrier(i32 2, i32 528)
; CHECK: @__spirv_MemoryBarrier(i32 4, i32 2064)
define spir_kernel void @k(ptr addrspace(1) %p) {
  call i32 @__spirv_AtomicIAdd(ptr addrspace(1) %p, i32 4, i32 0, i32 1)
  call void @__spirv_MemoryBarrier(i32 4, i32 528)
  call void @__spirv_MemoryBarrier(i32 4, i32 2064)
  ret void
}

declare i32 @__spirv_AtomicIAdd(ptr addrspace(1), i32, i32, i32)
declare void @__spirv_MemoryBarrier(i32, i32)
