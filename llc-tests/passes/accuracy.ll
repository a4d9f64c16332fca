; RUN: %opt -passes=spirv-accuracy %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK-LABEL: @bounded(
; CHECK-NEXT: %sine = call spir_func float @_Z15__spirv_ocl_sinf(float %x){{.*}}, !fpbuiltin-max-error
; CHECK-NEXT: %ratio = fdiv nnan float %sine, %x, !fpbuiltin-max-error
define float @bounded(float %x) {
  %sine = call float @llvm.fpbuiltin.sin.f32(float %x) "fpbuiltin-max-error"="4.0"
  %ratio = call nnan float @llvm.fpbuiltin.fdiv.f32(float %sine, float %x) "fpbuiltin-max-error"="4.0"
  ret float %ratio
}

; CHECK-LABEL: @rounded(
; CHECK-NEXT: call spir_func <5 x float> @{{.*}}__spirv_FConvert_Rfloat5_rtz
define <5 x float> @rounded(<5 x double> %x) {
  %y = fptrunc <5 x double> %x to <5 x float>, !spirv.Decorations !{!{i32 39, i32 1}}
  ret <5 x float> %y
}

declare float @llvm.fpbuiltin.sin.f32(float)
declare float @llvm.fpbuiltin.fdiv.f32(float, float)
