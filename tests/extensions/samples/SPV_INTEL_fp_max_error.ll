; WRITES: FPMaxErrorDecorationINTEL 1
; READS: "fpbuiltin-max-error"="1.000000"
; WITHOUT: refused

define float @f(float %x) {
  %y = call float @llvm.fpbuiltin.sin.f32(float %x) "fpbuiltin-max-error"="1.0"
  ret float %y
}

declare float @llvm.fpbuiltin.sin.f32(float)
