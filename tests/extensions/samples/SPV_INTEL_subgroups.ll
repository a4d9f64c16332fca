; WRITES: OpSubgroupShuffleDownINTEL
; WRITES: OpSubgroupBlockReadINTEL
; READS: __spirv_SubgroupShuffleDownINTEL
; READS: __spirv_SubgroupBlockReadINTEL_Rint2
; WITHOUT: lowered

define <2 x i32> @f(ptr addrspace(1) %p) {
  %x = call <2 x i32> @_Z27intel_sub_group_block_read2PU3AS1Kj(ptr addrspace(1) %p)
  %r = call <2 x i32> @_Z28intel_sub_group_shuffle_downDv2_jS_j(<2 x i32> %x, <2 x i32> %x, i32 1)
  ret <2 x i32> %r
}

declare <2 x i32> @_Z27intel_sub_group_block_read2PU3AS1Kj(ptr addrspace(1))
declare <2 x i32> @_Z28intel_sub_group_shuffle_downDv2_jS_j(<2 x i32>, <2 x i32>, i32)
