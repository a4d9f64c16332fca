; WRITES: MMHostInterfaceDataWidthALTERA 64
; READS: !{i32 6178, i32 64}
; WITHOUT: dropped

define spir_kernel void @k(ptr addrspace(1) %p) !spirv.ParameterDecorations !{!{!{i32 6178, i32 64}}} {
  ret void
}
