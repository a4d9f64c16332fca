; ALSO: +SPV_EXT_float8,+SPV_INTEL_int4
; WRITES: OpStochasticRoundFToFINTEL
; WRITES: OpClampConvertFToSINTEL
; READS: __builtin_spirv_ClampStochasticRoundFP16ToE5M2INTEL
; READS: __builtin_spirv_ClampConvertFP16ToInt4INTEL
; WITHOUT: refused
; UNVALIDATED: spirv-val does not know the capability

define i4 @f(half %x, i32 %seed, ptr %next, ptr %out) {
  %byte = call i8 @__builtin_spirv_ClampStochasticRoundFP16ToE5M2INTEL(half %x, i32 %seed, ptr %next)
  store i8 %byte, ptr %out
  %r = call i4 @__builtin_spirv_ClampConvertFP16ToInt4INTEL(half %x)
  ret i4 %r
}

declare i8 @__builtin_spirv_ClampStochasticRoundFP16ToE5M2INTEL(half, i32, ptr)
declare i4 @__builtin_spirv_ClampConvertFP16ToInt4INTEL(half)
