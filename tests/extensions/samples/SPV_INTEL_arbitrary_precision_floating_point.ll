; ALSO: +SPV_INTEL_arbitrary_precision_integers
; WRITES: OpArbitraryFloatAddALTERA
; WRITES: OpArbitraryFloatSinCosINTEL
; READS: i14 @intel_arbitrary_float_add.i14.i13.i15(i13 %a, i32 7, i15 %b, i32 8, i32 9, i32 0, i32 2, i32 1)
; READS: @intel_arbitrary_float_sincos.i66.i14(ptr addrspace(4) sret(i66)
; WITHOUT: refused

define void @f(i13 %a, i15 %b, ptr addrspace(4) %both) {
  %sum = call i14 @__spirv_ArbitraryFloatAddINTEL(i13 %a, i32 7, i15 %b, i32 8, i32 9, i32 0, i32 2, i32 1)
  call void @__spirv_ArbitraryFloatSinCosINTEL(ptr addrspace(4) sret(i66) %both, i14 %sum, i32 9, i32 20, i32 0, i32 2, i32 1)
  ret void
}

declare i14 @__spirv_ArbitraryFloatAddINTEL(i13, i32, i15, i32, i32, i32, i32, i32)
declare void @__spirv_ArbitraryFloatSinCosINTEL(ptr addrspace(4) sret(i66), i14, i32, i32, i32, i32, i32)
