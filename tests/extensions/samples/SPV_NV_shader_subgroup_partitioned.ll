; WRITES: OpGroupNonUniformPartitionEXT
; WRITES: PartitionedReduceEXT
; READS: __spirv_GroupNonUniformPartition
; READS: __spirv_GroupNonUniformIAdd
; WITHOUT: refused

define i32 @f(i32 %x) {
  %equal = call <4 x i32> @__spirv_GroupNonUniformPartitionNV(i32 %x)
  %r = call i32 @__spirv_GroupNonUniformIAdd(i32 3, i32 6, i32 %x, <4 x i32> %equal)
  ret i32 %r
}

declare <4 x i32> @__spirv_GroupNonUniformPartitionNV(i32)
declare i32 @__spirv_GroupNonUniformIAdd(i32, i32, i32, <4 x i32>)
