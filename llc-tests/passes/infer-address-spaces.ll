; RUN: %opt -passes='spirv-infer-address-spaces' %s | FileCheck %s
; RUN: %opt -passes='spirv-legalize,spirv-check' -disable-output %s
; RUN: %validate

; CHECK: define internal ptr addrspace(3) @next(ptr addrspace(3) %p)
; CHECK-NEXT: %slot = alloca ptr addrspace(3)
; CHECK-NOT: addrspace(4)
; CHECK: ret ptr addrspace(3)
define internal ptr addrspace(4) @next(ptr addrspace(4) %p) {
  %slot = alloca ptr addrspace(4)
  store ptr addrspace(4) %p, ptr %slot
  %kept = load ptr addrspace(4), ptr %slot
  %next = getelementptr i32, ptr addrspace(4) %kept, i64 1
  ret ptr addrspace(4) %next
}

; CHECK: select i1 %c, ptr addrspace(3) %next, ptr addrspace(3) null
; CHECK-NEXT: store i32 7, ptr addrspace(3)
; CHECK: store i32 8, ptr addrspace(4) %either
; CHECK-NEXT: store i32 9, ptr addrspace(1) %out
define spir_kernel void @k(ptr addrspace(3) %tile, ptr addrspace(1) %out, i32 %n) {
  %c = icmp eq i32 %n, 0
  %local = addrspacecast ptr addrspace(3) %tile to ptr addrspace(4)
  %next = call ptr addrspace(4) @next(ptr addrspace(4) %local)
  %or_null = select i1 %c, ptr addrspace(4) %next, ptr addrspace(4) null
  store i32 7, ptr addrspace(4) %or_null
  %global = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %either = select i1 %c, ptr addrspace(4) %next, ptr addrspace(4) %global
  store i32 8, ptr addrspace(4) %either
  store i32 9, ptr addrspace(4) %global
  ret void
}

; SYCL's specialization constants are read like this when it compiles ahead of time.
; CHECK-LABEL: @through_bitcast(
; CHECK-NOT: addrspace(4)
; CHECK: ret void
define spir_kernel void @through_bitcast(ptr addrspace(1) %constants) {
  %generic = addrspacecast ptr addrspace(1) %constants to ptr addrspace(4)
  %member = getelementptr i8, ptr addrspace(4) %generic, i32 8
  %same = bitcast ptr addrspace(4) %member to ptr addrspace(4)
  %value = load i32, ptr addrspace(4) %same
  store i32 %value, ptr addrspace(1) %constants
  ret void
}
