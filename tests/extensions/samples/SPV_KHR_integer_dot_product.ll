; WRITES: OpSDot
; WRITES: DotProductInput4x8Bit
; READS: __spirv_SDot
; WITHOUT: lowered

define i32 @f(<4 x i8> %a, <4 x i8> %b) {
  %r = call i32 @_Z3dotDv4_cS_(<4 x i8> %a, <4 x i8> %b)
  ret i32 %r
}

declare i32 @_Z3dotDv4_cS_(<4 x i8>, <4 x i8>)
