; WRITES: Int4TypeINTEL
; WRITES: OpTypeInt 4 0
; READS: <8 x i4>
; WITHOUT: lowered

define <8 x half> @f(i32 %eight) {
  %lanes = bitcast i32 %eight to <8 x i4>
  %r = sitofp <8 x i4> %lanes to <8 x half>
  ret <8 x half> %r
}
