; WRITES: FastCompositeKernelINTEL
; READS: "VCFCEntry"
; WITHOUT: dropped
; UNVALIDATED: spirv-val does not know the extension

define spir_kernel void @k() "VCFCEntry" {
  ret void
}
