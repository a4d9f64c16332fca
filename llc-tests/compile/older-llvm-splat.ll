; Only LLVM 19 to 21 have this intrinsic.
; REQUIRES: llvm-19
; UNSUPPORTED: llvm-22
; RUN: %opt -passes='spirv-legalize,function(instsimplify)' %s | FileCheck %s

; CHECK: ret <2 x i32> {{splat \(i32 7\)|<i32 7, i32 7>}}
define <2 x i32> @splat() {
  %r = call <2 x i32> @llvm.experimental.vp.splat.v2i32(i32 7, <2 x i1> <i1 1, i1 1>, i32 2)
  ret <2 x i32> %r
}
