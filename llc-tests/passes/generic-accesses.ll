; RUN: %opt -passes='spirv-generic-accesses<avoid=GenericPointer>' %s | FileCheck %s
; RUN: %opt -passes='spirv-legalize<avoid=GenericPointer>,spirv-check<avoid=GenericPointer>' -disable-output %s
; RUN: llc --avoid-spirv-capabilities=GenericPointer -filetype=obj %s -o - | spirv-val -

; CHECK: lshr i64 {{.*}}, 60
; CHECK: store i32 7, ptr addrspace(3)
; CHECK-NOT: store i32 7, ptr %
; CHECK: store i32 7, ptr addrspace(1)
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %n) {
  %c = icmp eq i32 %n, 0
  %global = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %local = addrspacecast ptr addrspace(3) %tile to ptr addrspace(4)
  %either = select i1 %c, ptr addrspace(4) %local, ptr addrspace(4) %global
  store i32 7, ptr addrspace(4) %either
  ret void
}
