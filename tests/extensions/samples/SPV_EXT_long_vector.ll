; WRITES: OpCapability LongVectorEXT
; WRITES: OpFAdd
; READS: fadd <5 x float>
; READS: <1 x i32>
; WITHOUT: lowered

define <5 x float> @f(<5 x float> %x, <1 x i32> %unused) {
  %root = call <5 x float> @llvm.sqrt.v5f32(<5 x float> %x)
  %r = fadd <5 x float> %root, %x
  ret <5 x float> %r
}

declare <5 x float> @llvm.sqrt.v5f32(<5 x float>)
