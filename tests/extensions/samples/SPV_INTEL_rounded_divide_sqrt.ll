; WRITES: FPRoundingMode RTZ
; READS: !{i32 39, i32 1}
; WITHOUT: refused

define float @f(float %x) {
  %y = fdiv float 1.0, %x, !spirv.Decorations !{!{i32 39, i32 1}}
  ret float %y
}
