; WRITES: OpArithmeticFenceEXT
; READS: llvm.arithmetic.fence
; WITHOUT: lowered

define float @f(float %x) {
  %r = call float @llvm.arithmetic.fence.f32(float %x)
  ret float %r
}

declare float @llvm.arithmetic.fence.f32(float)
