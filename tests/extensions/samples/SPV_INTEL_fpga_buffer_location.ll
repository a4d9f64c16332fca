; WRITES: BufferLocationALTERA 2
; READS: !kernel_arg_buffer_location
; WITHOUT: dropped

define spir_kernel void @k(ptr addrspace(1) %p) !kernel_arg_buffer_location !{i32 2} {
  ret void
}
