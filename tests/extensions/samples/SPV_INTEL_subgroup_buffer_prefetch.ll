; WRITES: OpSubgroupBlockPrefetchINTEL
; READS: %p, i32 16)
; WITHOUT: dropped

define void @f(ptr addrspace(1) %p) {
  call void @_Z34intel_sub_group_block_prefetch_ui4PU3AS1Kj(ptr addrspace(1) %p)
  ret void
}

declare void @_Z34intel_sub_group_block_prefetch_ui4PU3AS1Kj(ptr addrspace(1))
