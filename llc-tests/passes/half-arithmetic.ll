; RUN: %opt -passes='spirv-half-arithmetic<avoid=Float16>' %s | FileCheck %s
; RUN: %opt -passes=spirv-half-arithmetic %s | FileCheck %s --check-prefix=KEPT

; CHECK: %[[PRODUCT:.*]] = fmul float
; CHECK: fptrunc float %[[PRODUCT]] to half
; CHECK: call spir_func float @_Z15__spirv_ocl_sinf(
; KEPT: fmul half
define half @f(half %a, half %b) {
  %product = fmul half %a, %b
  %r = call half @_Z15__spirv_ocl_sinDh(half %product)
  ret half %r
}

declare half @_Z15__spirv_ocl_sinDh(half)

; CHECK-LABEL: @from_bfloat
; CHECK: %[[WIDE:.*]] = fpext bfloat %b to float
; CHECK: fptrunc float %[[WIDE]] to half
define half @from_bfloat(bfloat %b) {
  %r = call half @_Z22__spirv_FConvert_RhalfDF16b(bfloat %b)
  ret half %r
}

declare half @_Z22__spirv_FConvert_RhalfDF16b(bfloat)
