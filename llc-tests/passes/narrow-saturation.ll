; RUN: %opt -passes='spirv-narrow-saturation<device=rusticl>' %s | FileCheck %s
; RUN: %opt -passes=spirv-narrow-saturation %s | FileCheck %s --check-prefix=KEPT
; RUN: %opt -passes='spirv-legalize<device=rusticl>,spirv-check<device=rusticl>' -disable-output %s

; CHECK-LABEL: @sum(
; CHECK: [[SUM:%.+]] = add i32
; CHECK: s_min{{.+}}(i32 [[SUM]], i32 32767)
; CHECK: s_max{{.+}}, i32 -32768)
; KEPT: call spir_func i16 @_Z21__spirv_ocl_s_add_satss
define i16 @sum(i16 %a, i16 %b) {
  %sum = call spir_func i16 @_Z21__spirv_ocl_s_add_satss(i16 %a, i16 %b)
  ret i16 %sum
}

declare spir_func i16 @_Z21__spirv_ocl_s_add_satss(i16, i16)
