; RUN: %opt -passes='spirv-signed-zeros<device=rusticl>' %s | FileCheck %s
; RUN: %opt -passes=spirv-signed-zeros %s | FileCheck %s --check-prefix=KEPT
; RUN: %opt -passes='spirv-legalize<device=rusticl>,spirv-check<device=rusticl>' -disable-output %s

; CHECK-LABEL: @selects(
; CHECK: and i32 %{{.+}}, -1082130432
; CHECK: select i1 %c, float 1.000000e+00, float 0.000000e+00
; KEPT: select i1 %c, float -1.000000e+00, float 0.000000e+00
define float @selects(i1 %c) {
  %hit = select i1 %c, float -1.0, float 0.0
  %safe = select i1 %c, float 1.0, float 0.0
  %sum = fadd float %hit, %safe
  ret float %sum
}

; CHECK-LABEL: @sums(
; CHECK: __spirv_BuiltInNumWorkgroups
; CHECK: fadd float %x, %
; CHECK: fadd nsz float %signed, 0.000000e+00
define float @sums(float %x) {
  %signed = fadd float %x, 0.0
  %either = fadd nsz float %signed, 0.0
  ret float %either
}

; CHECK-LABEL: @whole(
; CHECK: __spirv_ocl_floor
; CHECK: __spirv_ocl_copysign
define double @whole(double %x) {
  %whole = call spir_func double @_Z17__spirv_ocl_truncd(double %x)
  ret double %whole
}
declare spir_func double @_Z17__spirv_ocl_truncd(double)
