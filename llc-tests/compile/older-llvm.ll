; What LLVM 18 spells otherwise than 22. Each later version upgrades some of it while parsing, and we do the rest.
; RUN: %opt -passes='spirv-legalize,function(instsimplify)' %s | FileCheck %s
; RUN: llc %s -o - | FileCheck %s --check-prefix=SPIRV
; RUN: %validate

; CHECK-LABEL: @steps(
; CHECK: ret <4 x i32> <i32 3, i32 2, i32 1, i32 0>
define <4 x i32> @steps() {
  %up = call <4 x i32> @llvm.experimental.stepvector.v4i32()
  %down = call <4 x i32> @llvm.experimental.vector.reverse.v4i32(<4 x i32> %up)
  ret <4 x i32> %down
}

; CHECK-LABEL: @splice(
; CHECK: ret <4 x i32> <i32 6, i32 1, i32 3, i32 2>
define <4 x i32> @splice() {
  %woven = call <4 x i32> @llvm.experimental.vector.interleave2.v4i32(<2 x i32> <i32 1, i32 2>, <2 x i32> <i32 3, i32 4>)
  %r = call <4 x i32> @llvm.experimental.vector.splice.v4i32(<4 x i32> <i32 9, i32 8, i32 7, i32 6>, <4 x i32> %woven, i32 -1)
  ret <4 x i32> %r
}

; CHECK-LABEL: @masked(
; CHECK: [[LANE:%.*]] = load i32, ptr addrspace(1) %from, align 2
; CHECK-NOT: load
; CHECK: store i32 [[LANE]], ptr addrspace(1) %to, align 4
; CHECK: store i32 8, ptr addrspace(1)
define void @masked(ptr addrspace(1) %from, ptr addrspace(1) %to) {
  %v = call <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1) %from, i32 2, <2 x i1> <i1 1, i1 0>, <2 x i32> <i32 7, i32 8>)
  call void @llvm.masked.store.v2i32.p1(<2 x i32> %v, ptr addrspace(1) %to, i32 4, <2 x i1> <i1 1, i1 1>)
  ret void
}

; CHECK-LABEL: @scattered(
; CHECK: load i32, {{.*}} align 2
; CHECK-NOT: load
; CHECK: store i32 7, {{.*}} align 4
; CHECK-NOT: store
define <2 x i32> @scattered(ptr addrspace(1) %base) {
  %places = getelementptr i32, ptr addrspace(1) %base, <2 x i64> <i64 5, i64 9>
  %v = call <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)> %places, i32 2, <2 x i1> <i1 0, i1 1>, <2 x i32> <i32 7, i32 8>)
  call void @llvm.masked.scatter.v2i32.v2p1(<2 x i32> %v, <2 x ptr addrspace(1)> %places, i32 4, <2 x i1> <i1 1, i1 0>)
  ret <2 x i32> %v
}

; LLVM 18's C API has no name for the operation, and before 22 a switch holds its cases as operands.
; CHECK-LABEL: @wraps(
; CHECK: i32 5, label %count
; CHECK: AtomicCompareExchange
; SPIRV: FuncParamAttr NoCapture
; SPIRV: OpSwitch {{.*}} 5 %
define spir_kernel void @wraps(ptr addrspace(1) nocapture %counter, i32 %x) {
  %narrow = trunc i32 %x to i24
  switch i24 %narrow, label %done [i24 5, label %count]
count:
  %old = atomicrmw uinc_wrap ptr addrspace(1) %counter, i32 9 monotonic
  br label %done
done:
  ret void
}

declare <4 x i32> @llvm.experimental.stepvector.v4i32()
declare <4 x i32> @llvm.experimental.vector.reverse.v4i32(<4 x i32>)
declare <4 x i32> @llvm.experimental.vector.interleave2.v4i32(<2 x i32>, <2 x i32>)
declare <4 x i32> @llvm.experimental.vector.splice.v4i32(<4 x i32>, <4 x i32>, i32)
declare <2 x i32> @llvm.masked.load.v2i32.p1(ptr addrspace(1), i32, <2 x i1>, <2 x i32>)
declare void @llvm.masked.store.v2i32.p1(<2 x i32>, ptr addrspace(1), i32, <2 x i1>)
declare <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)>, i32, <2 x i1>, <2 x i32>)
declare void @llvm.masked.scatter.v2i32.v2p1(<2 x i32>, <2 x ptr addrspace(1)>, i32, <2 x i1>)
