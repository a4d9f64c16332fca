; RUN: %opt -passes=spirv-small-floats %s | FileCheck %s
; RUN: %opt -passes='spirv-small-floats<ext=+SPV_EXT_float8>' %s | FileCheck %s --check-prefix=ON
; RUN: %validate

; CHECK-NOT: call
; CHECK: fptrunc float %{{.*}} to half
; ON: call spir_func half @_Z36__builtin_spirv_ConvertE4M3ToFP16EXTc(
define half @f(i8 %x) {
  %r = call spir_func half @_Z36__builtin_spirv_ConvertE4M3ToFP16EXTc(i8 %x)
  ret half %r
}

declare spir_func half @_Z36__builtin_spirv_ConvertE4M3ToFP16EXTc(i8)
