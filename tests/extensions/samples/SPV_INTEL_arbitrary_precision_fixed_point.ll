; ALSO: +SPV_INTEL_arbitrary_precision_integers
; WRITES: OpFixedSqrtALTERA
; READS: i5 @intel_arbitrary_fixed_sqrt.i5.i13(i13 %x, i1 true, i32 2, i32 3, i32 0, i32 1)
; WITHOUT: refused

define i5 @f(i13 %x) {
  %r = call i5 @__spirv_FixedSqrtINTEL(i13 %x, i1 true, i32 2, i32 3, i32 0, i32 1)
  ret i5 %r
}

declare i5 @__spirv_FixedSqrtINTEL(i13, i1, i32, i32, i32, i32)
