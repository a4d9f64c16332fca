; ALSO: +SPV_INTEL_int4
; WRITES: OpTypeFloat 4 Float4E2M1EXT
; READS: __builtin_spirv_ConvertE2M1ToFP16EXT
; WITHOUT: lowered

define <2 x half> @f(i8 %two) {
  %r = call <2 x half> @__builtin_spirv_ConvertE2M1ToFP16EXT(i8 %two)
  ret <2 x half> %r
}

declare <2 x half> @__builtin_spirv_ConvertE2M1ToFP16EXT(i8)
