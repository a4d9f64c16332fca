; RUN: %opt -passes='spirv-tagged-pointers<avoid=GenericPointer>' %s | FileCheck %s
; RUN: %opt -passes='spirv-legalize<avoid=GenericPointer>,spirv-check<avoid=GenericPointer>' -disable-output %s
; RUN: llc --avoid-spirv-capabilities=GenericPointer -filetype=obj %s -o - | spirv-val -

; CHECK: [[EITHER:%.+]] = select i1 %c, i64
; CHECK: [[NEXT:%.+]] = add i64 [[EITHER]], 4
; CHECK: store i64 [[NEXT]], ptr addrspace(1) %out
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %n) {
  %c = icmp eq i32 %n, 0
  %global = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %local = addrspacecast ptr addrspace(3) %tile to ptr addrspace(4)
  %either = select i1 %c, ptr addrspace(4) %local, ptr addrspace(4) %global
  %next = getelementptr i32, ptr addrspace(4) %either, i64 1
  store ptr addrspace(4) %next, ptr addrspace(1) %out
  ret void
}
