; WRITES: FPFastMathMode AllowContract
; READS: fadd contract
; WITHOUT: dropped

define float @f(float %x) {
  %y = fadd contract float %x, %x
  ret float %y
}
