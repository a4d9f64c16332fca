; WRITES: OpSubgroupMatrixMultiplyAccumulateINTEL
; READS: __spirv_SubgroupMatrixMultiplyAccumulateINTEL
; WITHOUT: refused

define float @f(i32 %a, <8 x i32> %b, float %c) {
  %r = call float @__spirv_SubgroupMatrixMultiplyAccumulateINTEL(i32 16, i32 %a, <8 x i32> %b, float %c, i32 3072)
  ret float %r
}

declare float @__spirv_SubgroupMatrixMultiplyAccumulateINTEL(i32, i32, <8 x i32>, float, i32)
