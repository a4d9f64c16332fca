; WRITES: OpPredicatedLoadINTEL
; WRITES: OpPredicatedStoreINTEL
; READS: __spirv_PredicatedLoadINTEL
; READS: __spirv_PredicatedStoreINTEL
; WITHOUT: lowered

define void @f(ptr addrspace(1) %p, i1 %c) {
  %x = call i32 @__spirv_PredicatedLoadINTEL(ptr addrspace(1) %p, i1 %c, i32 7)
  call void @__spirv_PredicatedStoreINTEL(ptr addrspace(1) %p, i32 %x, i1 %c, i32 2, i32 4)
  ret void
}

declare i32 @__spirv_PredicatedLoadINTEL(ptr addrspace(1), i1, i32)
declare void @__spirv_PredicatedStoreINTEL(ptr addrspace(1), i32, i1, i32, i32)
