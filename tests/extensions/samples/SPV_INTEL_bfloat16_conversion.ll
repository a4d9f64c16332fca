; WRITES: OpConvertFToBF16INTEL
; READS: __spirv_ConvertFToBF16INTEL
; WITHOUT: lowered

define <2 x i16> @f(<2 x float> %x) {
  %r = call <2 x i16> @_Z34intel_convert_bfloat162_as_ushort2Dv2_f(<2 x float> %x)
  ret <2 x i16> %r
}

declare <2 x i16> @_Z34intel_convert_bfloat162_as_ushort2Dv2_f(<2 x float>)
