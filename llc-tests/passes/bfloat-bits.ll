; RUN: %opt -passes=spirv-bfloat-bits %s | FileCheck %s
; RUN: llc %s -o - | declares Linkage Int16
; RUN: llc %s -o - --spirv-ext=+SPV_KHR_bfloat16 | declares Linkage BFloat16TypeKHR SPV_KHR_bfloat16
; RUN: %validate

; CHECK: define float @f(i16 %b)
; CHECK: shl i32 {{.*}}, 16
define float @f(bfloat %b) {
  %r = fpext bfloat %b to float
  ret float %r
}
