; RUN: llc %s -o - | FileCheck %s
; RUN: %validate

; CHECK: OpImageRead %{{[0-9]+}} %{{[0-9]+}} %{{[0-9]+}} ZeroExtend
; CHECK: OpImageRead %{{[0-9]+}} %{{[0-9]+}} %{{[0-9]+}} SignExtend
; CHECK: OpImageWrite %{{[0-9]+}} %{{[0-9]+}} %{{[0-9]+}} ZeroExtend
define void @f(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 2) %image) {
  %a = call <4 x i32> @_Z17__spirv_ImageReadIDv4_j14ocl_image1d_rwiET_T0_T1_(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 2) %image, i32 0)
  %b = call <4 x i32> @__spirv_ImageRead_Rint4(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 2) %image, i32 1)
  call void @_Z18__spirv_ImageWrite14ocl_image1d_rwiDv4_j(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 2) %image, i32 2, <4 x i32> %a)
  ret void
}

declare <4 x i32> @_Z17__spirv_ImageReadIDv4_j14ocl_image1d_rwiET_T0_T1_(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 2), i32)
declare <4 x i32> @__spirv_ImageRead_Rint4(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 2), i32)
declare void @_Z18__spirv_ImageWrite14ocl_image1d_rwiDv4_j(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 2), i32, <4 x i32>)
