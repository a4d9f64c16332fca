; WRITES: FuncParamAttr RuntimeAlignedALTERA
; READS: !kernel_arg_runtime_aligned
; WITHOUT: dropped

define spir_kernel void @k(ptr addrspace(1) %p) !kernel_arg_runtime_aligned !{i1 true} {
  ret void
}
