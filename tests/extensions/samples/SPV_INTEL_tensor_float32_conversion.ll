; WRITES: OpRoundFToTF32INTEL
; READS: __spirv_RoundFToTF32INTEL
; WITHOUT: refused

define float @f(float %x) {
  %r = call float @__spirv_RoundFToTF32INTEL(float %x)
  ret float %r
}

declare float @__spirv_RoundFToTF32INTEL(float)
