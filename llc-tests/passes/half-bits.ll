; RUN: %opt -passes='spirv-half-bits<avoid=Float16>' %s | FileCheck %s
; RUN: llc %s -o - | declares Linkage Float16
; RUN: llc %s -o - --avoid-spirv-capabilities=Float16 | declares Linkage Int16

; CHECK: define float @f(i16 %h)
; CHECK: shl i32 {{.*}}, 13
; CHECK-NOT: half
define float @f(half %h) {
  %r = fpext half %h to float
  ret float %r
}
