; RUN: %opt -passes='spirv-private-atomics' %s | FileCheck %s
; RUN: %opt -passes='spirv-legalize,spirv-check' -disable-output %s
; RUN: %validate

; CHECK: GenericCastToPtrExplicit_ToGlobal
; CHECK: atomicrmw add ptr addrspace(1)
; CHECK: atomicrmw add ptr %
; CHECK: atomicrmw or ptr addrspace(4) %shared
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %n) {
  %own = alloca i32
  %c = icmp eq i32 %n, 0
  %private = addrspacecast ptr %own to ptr addrspace(4)
  %global = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %local = addrspacecast ptr addrspace(3) %tile to ptr addrspace(4)
  %either = select i1 %c, ptr addrspace(4) %private, ptr addrspace(4) %global
  atomicrmw add ptr addrspace(4) %either, i32 1 monotonic
  %shared = select i1 %c, ptr addrspace(4) %local, ptr addrspace(4) %global
  atomicrmw or ptr addrspace(4) %shared, i32 1 monotonic
  ret void
}
