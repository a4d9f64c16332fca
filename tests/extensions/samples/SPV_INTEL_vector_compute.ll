; WRITES: VectorComputeFunctionINTEL
; READS: "VCFunction"
; WITHOUT: dropped

define spir_kernel void @k() "VCFunction" "VCSLMSize"="256" {
  ret void
}
