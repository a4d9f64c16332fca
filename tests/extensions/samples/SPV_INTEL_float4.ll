; ALSO: +SPV_INTEL_int4
; WRITES: OpTypeFloat 4 Float4E2M1INTEL
; READS: i4 @_Z38__builtin_spirv_ConvertFP16ToE2M1INTELDh(
; WITHOUT: lowered
; UNVALIDATED: spirv-val does not know the capability

define i4 @f(half %x) {
  %r = call i4 @__builtin_spirv_ConvertFP16ToE2M1INTEL(half %x)
  ret i4 %r
}

declare i4 @__builtin_spirv_ConvertFP16ToE2M1INTEL(half)
