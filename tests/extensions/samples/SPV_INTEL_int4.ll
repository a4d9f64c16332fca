; ALSO: +SPV_EXT_float8
; WRITES: Int4TypeINTEL
; WRITES: OpTypeInt 4 0
; READS: <8 x i4>
; READS: __builtin_spirv_ConvertInt4ToE4M3INTEL
; WITHOUT: lowered

define <8 x half> @f(i32 %eight) {
  %lanes = bitcast i32 %eight to <8 x i4>
  %r = sitofp <8 x i4> %lanes to <8 x half>
  ret <8 x half> %r
}

define i8 @g(i32 %x) {
  %low = trunc i32 %x to i4
  %r = call i8 @__builtin_spirv_ConvertInt4ToE4M3INTEL(i4 %low)
  ret i8 %r
}

declare i8 @__builtin_spirv_ConvertInt4ToE4M3INTEL(i4)
