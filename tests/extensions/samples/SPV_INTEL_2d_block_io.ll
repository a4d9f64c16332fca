; WRITES: OpSubgroup2DBlockLoadINTEL
; READS: __spirv_Subgroup2DBlockLoadINTEL
; WITHOUT: refused

define void @f(ptr addrspace(1) %from, <2 x i32> %at, ptr %to) {
  call void @__spirv_Subgroup2DBlockLoadINTEL(i32 2, i32 16, i32 8, i32 1, ptr addrspace(1) %from, i32 64, i32 64, i32 64, <2 x i32> %at, ptr %to)
  ret void
}

declare void @__spirv_Subgroup2DBlockLoadINTEL(i32, i32, i32, i32, ptr addrspace(1), i32, i32, i32, <2 x i32>, ptr)
