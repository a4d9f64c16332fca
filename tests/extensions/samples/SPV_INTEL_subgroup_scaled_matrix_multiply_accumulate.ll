; WRITES: OpSubgroupScaledMatrixMultiplyAccumulateINTEL
; READS: __spirv_SubgroupScaledMatrixMultiplyAccumulateINTEL
; WITHOUT: refused
; UNVALIDATED: spirv-val does not know the capability

define float @f(i32 %a, <8 x i32> %b, float %c, i8 %scale) {
  %r = call float @__spirv_SubgroupScaledMatrixMultiplyAccumulateINTEL(i32 16, i32 %a, <8 x i32> %b, float %c, i8 %scale, i8 %scale)
  ret float %r
}

declare float @__spirv_SubgroupScaledMatrixMultiplyAccumulateINTEL(i32, i32, <8 x i32>, float, i8, i8)
