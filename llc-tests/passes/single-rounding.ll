; RUN: %opt -passes='spirv-single-rounding<device=rusticl>' %s | FileCheck %s
; RUN: %opt -passes=spirv-single-rounding %s | FileCheck %s --check-prefix=KEPT
; RUN: %opt -passes='spirv-legalize<device=rusticl>,spirv-check<device=rusticl>' -disable-output %s

; CHECK-LABEL: @narrow(
; CHECK: fptrunc double %x to float
; CHECK: fptrunc float %{{.+}} to half
; KEPT: fptrunc double %x to half
define half @narrow(double %x) {
  %half = fptrunc double %x to half
  ret half %half
}

; CHECK-LABEL: @fused(
; CHECK: fmul float
; CHECK: fptrunc float %{{.+}} to half
; KEPT: call spir_func half @_Z15__spirv_ocl_fmaDhDhDh
define half @fused(half %x) {
  %fused = call spir_func half @_Z15__spirv_ocl_fmaDhDhDh(half %x, half %x, half %x)
  ret half %fused
}
declare spir_func half @_Z15__spirv_ocl_fmaDhDhDh(half, half, half)
