; A triple's vendor brings the defaults that its front end relies on. They give way to flags and to a device.
; RUN: split-file %s %t

; RUN: llc -mtriple=spir64_x86_64-unknown-unknown %t/plain.ll -o - | declares
; RUN: llc -mtriple=spir64_gen-unknown-unknown %t/plain.ll -o - | declares
; RUN: llc -mtriple=spir64_fpga-unknown-unknown %t/plain.ll -o - | declares
; RUN: not llc -mtriple=spir64_other %t/plain.ll -o -

; RUN: llc -mtriple=spirv64-intel %t/plain.ll -o - | declares
; RUN: llc -mtriple=spirv64-intel %t/callback.ll -o - | declares Linkage Int8 Int64 FunctionPointersINTEL SPV_INTEL_function_pointers
; RUN: not llc -mtriple=spirv64 %t/callback.ll -o -
; RUN: not llc -mtriple=spirv64-intel --spirv-ext=-SPV_INTEL_function_pointers %t/callback.ll -o -
; RUN: not llc -mtriple=spirv64-intel --spirv-device=pocl %t/callback.ll -o -

; RUN: llc -mtriple=spirv64-amd-amdhsa %t/amd.ll -o %t/amd.s
; RUN: declares Linkage AtomicFloat32AddEXT SPV_EXT_shader_atomic_float_add < %t/amd.s
; RUN: grep 'LinkageAttributes "llvm.amdgcn.s.barrier" Import' %t/amd.s
; RUN: llc -mtriple=spirv64-amd-amdhsa -filetype=obj %t/amd.ll -o - | od -An -tx4 -N12 | grep '07230203 00010600 0000ffff'
; RUN: not llc -mtriple=spirv64 %t/amd.ll -o -

;--- plain.ll
define spir_kernel void @k() { ret void }

;--- callback.ll
declare void @__kmpc_fork(ptr)
define internal void @outlined() { ret void }
define spir_kernel void @k() {
  call void @__kmpc_fork(ptr @outlined)
  ret void
}

;--- amd.ll
declare void @llvm.amdgcn.s.barrier()
define spir_kernel void @k(ptr addrspace(1) %sum) {
  %old = atomicrmw fadd ptr addrspace(1) %sum, float 1.0 monotonic
  call void @llvm.amdgcn.s.barrier()
  ret void
}
