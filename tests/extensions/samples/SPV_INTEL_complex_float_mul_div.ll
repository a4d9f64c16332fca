; WRITES: OpComplexFMulINTEL
; READS: __spirv_ComplexFMulINTEL
; WITHOUT: refused
; UNVALIDATED: spirv-val does not know the capability

define <2 x float> @f(<2 x float> %a, <2 x float> %b) {
  %r = call <2 x float> @__spirv_ComplexFMulINTEL(<2 x float> %a, <2 x float> %b)
  ret <2 x float> %r
}

declare <2 x float> @__spirv_ComplexFMulINTEL(<2 x float>, <2 x float>)
