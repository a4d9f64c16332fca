; WRITES: OpTypeFloat 8 Float8E4M3EXT
; WRITES: OpTypeFloat 8 Float8E5M2EXT
; WRITES: SaturatedToLargestFloat8NormalConversionEXT
; READS: __builtin_spirv_ConvertE4M3ToFP16EXT
; READS: __builtin_spirv_ClampConvertFP16ToE5M2INTEL
; WITHOUT: lowered

define <4 x i8> @f(<4 x i8> %x) {
  %h = call <4 x half> @__builtin_spirv_ConvertE4M3ToFP16EXT(<4 x i8> %x)
  %r = call <4 x i8> @__builtin_spirv_ClampConvertFP16ToE5M2INTEL(<4 x half> %h)
  ret <4 x i8> %r
}

declare <4 x half> @__builtin_spirv_ConvertE4M3ToFP16EXT(<4 x i8>)
declare <4 x i8> @__builtin_spirv_ClampConvertFP16ToE5M2INTEL(<4 x half>)
