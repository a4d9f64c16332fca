; ALSO: +SPV_KHR_bfloat16
; WRITES: BFloat16ArithmeticINTEL
; WRITES: OpFMul
; READS: fmul bfloat
; READS: __spirv_ocl_sqrtDF16b
; WITHOUT: lowered
; UNVALIDATED: spirv-val does not know the capability

define bfloat @f(bfloat %x) {
  %square = fmul bfloat %x, %x
  %r = call afn bfloat @llvm.sqrt.bf16(bfloat %square)
  ret bfloat %r
}

declare bfloat @llvm.sqrt.bf16(bfloat)
