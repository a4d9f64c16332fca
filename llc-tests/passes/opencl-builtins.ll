; RUN: %opt -passes=spirv-opencl-builtins %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: shufflevector
; CHECK: @_Z17__spirv_ocl_u_maxDv2_iS_(
; CHECK: @_Z17__spirv_ocl_s_maxii(
; CHECK: @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
; A function that only shares a built-in's name is left alone.
; CHECK: @_Z3absf(
define void @f(<2 x i32> %v, i32 %s, float %x) {
  call <2 x i32> @_Z3maxDv2_jj(<2 x i32> %v, i32 %s)
  call i32 @_Z3maxii(i32 %s, i32 %s)
  call void @_Z7barrierj(i32 1)
  call float @_Z3absf(float %x)
  ret void
}
declare <2 x i32> @_Z3maxDv2_jj(<2 x i32>, i32)
declare i32 @_Z3maxii(i32, i32)
declare void @_Z7barrierj(i32)
declare float @_Z3absf(float)

; CHECK-LABEL: @namesakes
; CHECK-NEXT: @_Z7barrierPf(
; CHECK-NEXT: @_Z11atomic_loadPff(
; CHECK-NEXT: @_Z14work_group_allf(
; CHECK-NEXT: @_Z13convert_floatDF16b(
; CHECK-NEXT: @_Z3anyDv2_i(
define void @namesakes(ptr %p, float %x, bfloat %b, <2 x i32> %v) {
  call void @_Z7barrierPf(ptr %p)
  call float @_Z11atomic_loadPff(ptr %p, float %x)
  call i32 @_Z14work_group_allf(float %x)
  call float @_Z13convert_floatDF16b(bfloat %b)
  call <2 x i32> @_Z3anyDv2_i(<2 x i32> %v)
  ret void
}
declare void @_Z7barrierPf(ptr)
declare float @_Z11atomic_loadPff(ptr, float)
declare i32 @_Z14work_group_allf(float)
declare float @_Z13convert_floatDF16b(bfloat)
declare <2 x i32> @_Z3anyDv2_i(<2 x i32>)
