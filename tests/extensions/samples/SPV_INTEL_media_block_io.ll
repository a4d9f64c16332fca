; WRITES: OpSubgroupImageMediaBlockReadINTEL
; READS: __spirv_SubgroupImageMediaBlockReadINTEL_Rchar2
; WITHOUT: refused

define <2 x i8> @f(<2 x i32> %at, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) {
  %r = call <2 x i8> @_Z36intel_sub_group_media_block_read_uc2Dv2_iii14ocl_image2d_ro(<2 x i32> %at, i32 4, i32 4, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image)
  ret <2 x i8> %r
}

declare <2 x i8> @_Z36intel_sub_group_media_block_read_uc2Dv2_iii14ocl_image2d_ro(<2 x i32>, i32, i32, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0))
