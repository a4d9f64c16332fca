; RUN: %opt -passes=spirv-emulated-builtins %s | FileCheck %s
; RUN: %opt -passes='spirv-emulated-builtins<ext=+SPV_INTEL_subgroups>' %s | FileCheck %s --check-prefix=ON
; RUN: %validate

; CHECK: call spir_func float @_Z30__spirv_GroupNonUniformShuffleifi(i32 3, float %x, i32 %id)
; ON: call spir_func float @_Z28__spirv_SubgroupShuffleINTELfj(
define float @f(float %x, i32 %id) {
  %r = call spir_func float @_Z28__spirv_SubgroupShuffleINTELfj(float %x, i32 %id)
  ret float %r
}

declare spir_func float @_Z28__spirv_SubgroupShuffleINTELfj(float, i32)
