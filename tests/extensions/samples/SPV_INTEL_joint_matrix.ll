; ALSO: +SPV_KHR_cooperative_matrix
; WRITES: OpCooperativeMatrixLoadCheckedINTEL
; WRITES: OpCooperativeMatrixPrefetchINTEL
; WRITES: PackedCooperativeMatrixINTEL
; WRITES: OpCooperativeMatrixStoreOffsetINTEL
; READS: __spirv_CooperativeMatrixLoadCheckedINTEL
; READS: __spirv_CooperativeMatrixStoreOffsetINTEL
; WITHOUT: refused
; UNVALIDATED: spirv-val does not know the capability

define void @f(ptr addrspace(1) %p) {
  call void @__spirv_CooperativeMatrixPrefetchINTEL(ptr addrspace(1) %p, i32 8, i32 8, i32 0, i32 0, i64 8)
  %m = call target("spirv.CooperativeMatrixKHR", i8, 3, 8, 8, 1) @__spirv_CooperativeMatrixLoadCheckedINTEL(ptr addrspace(1) %p, i32 0, i32 0, i32 2, i32 8, i32 8, i64 8)
  call void @__spirv_CooperativeMatrixStoreOffsetINTEL(ptr addrspace(1) %p, i32 1, i32 1, target("spirv.CooperativeMatrixKHR", i8, 3, 8, 8, 1) %m, i32 0, i64 8)
  ret void
}

declare void @__spirv_CooperativeMatrixPrefetchINTEL(ptr addrspace(1), i32, i32, i32, i32, i64)
declare target("spirv.CooperativeMatrixKHR", i8, 3, 8, 8, 1) @__spirv_CooperativeMatrixLoadCheckedINTEL(ptr addrspace(1), i32, i32, i32, i32, i32, i64)
declare void @__spirv_CooperativeMatrixStoreOffsetINTEL(ptr addrspace(1), i32, i32, target("spirv.CooperativeMatrixKHR", i8, 3, 8, 8, 1), i32, i64)
