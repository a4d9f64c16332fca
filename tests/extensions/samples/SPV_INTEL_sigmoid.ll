; WRITES: OpFSigmoidINTEL
; READS: __spirv_FSigmoidINTEL
; WITHOUT: refused
; UNVALIDATED: spirv-val does not know the capability

define float @f(float %x) {
  %r = call float @__spirv_FSigmoidINTEL(float %x)
  ret float %r
}

declare float @__spirv_FSigmoidINTEL(float)
