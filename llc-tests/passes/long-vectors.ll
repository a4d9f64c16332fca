; RUN: %opt -passes='spirv-long-vectors<ext=+SPV_EXT_long_vector>' %s | FileCheck %s

; CHECK: call spir_func <4 x float> @_Z16__spirv_ocl_sqrtDv4_f(
; CHECK: call spir_func float @_Z16__spirv_ocl_sqrtf(
; CHECK: ret <5 x float>
define <5 x float> @f(<5 x float> %x) {
  %r = call spir_func <5 x float> @_Z16__spirv_ocl_sqrtDv5_f(<5 x float> %x)
  ret <5 x float> %r
}

declare spir_func <5 x float> @_Z16__spirv_ocl_sqrtDv5_f(<5 x float>)
