; WRITES: OpFmaKHR
; READS: llvm.fma
; WITHOUT: lowered

define float @f(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}

declare float @llvm.fma.f32(float, float, float)
