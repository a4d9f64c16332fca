; ALSO: +SPV_INTEL_subgroup_matrix_multiply_accumulate
; WRITES: MatrixAPackedFloat8E4M3INTEL
; READS: float %c, i32 49152)
; WITHOUT: refused
; UNVALIDATED: spirv-val does not know the operands

define float @f(i32 %a, <8 x i32> %b, float %c) {
  %r = call float @__spirv_SubgroupMatrixMultiplyAccumulateINTEL(i32 32, i32 %a, <8 x i32> %b, float %c, i32 49152)
  ret float %r
}

declare float @__spirv_SubgroupMatrixMultiplyAccumulateINTEL(i32, i32, <8 x i32>, float, i32)
