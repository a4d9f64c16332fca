; WRITES: OpMaskedGatherINTEL
; WRITES: OpMaskedScatterINTEL
; READS: llvm.masked.gather.v4f32.v4p1
; READS: llvm.masked.scatter.v4f32.v4p1
; WITHOUT: lowered

define void @f(ptr addrspace(1) %p, <4 x i64> %at, <4 x i1> %mask, <4 x float> %others) {
  %places = getelementptr float, ptr addrspace(1) %p, <4 x i64> %at
  %got = call <4 x float> @llvm.masked.gather.v4f32.v4p1(<4 x ptr addrspace(1)> %places, i32 4, <4 x i1> %mask, <4 x float> %others)
  call void @llvm.masked.scatter.v4f32.v4p1(<4 x float> %got, <4 x ptr addrspace(1)> %places, i32 4, <4 x i1> %mask)
  ret void
}

declare <4 x float> @llvm.masked.gather.v4f32.v4p1(<4 x ptr addrspace(1)>, i32, <4 x i1>, <4 x float>)
declare void @llvm.masked.scatter.v4f32.v4p1(<4 x float>, <4 x ptr addrspace(1)>, i32, <4 x i1>)
