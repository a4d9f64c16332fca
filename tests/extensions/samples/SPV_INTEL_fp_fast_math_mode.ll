; WRITES: FPFastMathMode AllowReassoc
; READS: fadd reassoc
; WITHOUT: dropped

define float @f(float %x) {
  %y = fadd reassoc float %x, %x
  ret float %y
}
