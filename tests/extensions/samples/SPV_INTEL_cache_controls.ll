; WRITES: CacheControlLoadINTEL 0 CachedINTEL
; READS: !{i32 6442, i32 0, i32 1}
; WITHOUT: dropped

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p, !spirv.DecorationCacheControlINTEL !{!{i32 6442, i32 0, i32 1, i32 0}}
  ret void
}
