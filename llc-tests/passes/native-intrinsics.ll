; RUN: %opt -passes=spirv-native-intrinsics %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: @_Z16__spirv_ocl_sqrtDv2_f(
; CHECK: @_Z16__spirv_ocl_pownDv2_fDv2_i(
; CHECK: @_Z15__spirv_ocl_madDv2_fS_S_(
; CHECK-NOT: llvm.
define <2 x float> @f(<2 x float> %x, i32 %n) {
  %root = call afn <2 x float> @llvm.sqrt.v2f32(<2 x float> %x)
  %r = call <2 x float> @llvm.powi.v2f32.i32(<2 x float> %root, i32 %n)
  %sum = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %r, <2 x float> %x, <2 x float> %x)
  ret <2 x float> %sum
}
