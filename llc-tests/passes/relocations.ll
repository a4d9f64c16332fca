; RUN: %opt -passes='spirv-relocations<device=rusticl>' %s | FileCheck %s
; RUN: %opt -passes='spirv-legalize<device=rusticl>,spirv-check<device=rusticl>' -disable-output %s
; RUN: llc --spirv-device=rusticl -filetype=obj %s -o - | spirv-val -

; CHECK: @spirv.pool = internal addrspace(2) constant {{.*}} inttoptr (i64 16 to ptr addrspace(2)), ptr addrspace(2) inttoptr (i64 17 to
; CHECK: @spirv.addresses = internal addrspace(2) constant [2 x i8] c"\01\01"
@name = internal addrspace(2) constant [3 x i8] c"one"
@names = internal addrspace(2) constant [2 x ptr addrspace(2)]
  [ptr addrspace(2) @name, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @name, i64 1)]

; CHECK: call spir_func i64 @spirv.relocation
define spir_kernel void @k(ptr addrspace(1) %out, i64 %i) {
  %slot = getelementptr ptr addrspace(2), ptr addrspace(2) @names, i64 %i
  %name = load ptr addrspace(2), ptr addrspace(2) %slot
  %letter = load i8, ptr addrspace(2) %name
  store i8 %letter, ptr addrspace(1) %out
  ret void
}
