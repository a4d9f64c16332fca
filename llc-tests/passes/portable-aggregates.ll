; RUN: %opt -passes='spirv-portable-aggregates<portable>' %s | FileCheck %s
; RUN: %if llvm-22 %{ %opt -passes='spirv-legalize<portable>,spirv-check<portable>' %s | %stock-llc -mtriple=spirv64 -O0 -filetype=obj | spirv-val - %}

; CHECK-NOT: load {
; CHECK-COUNT-2: load i16
; CHECK-COUNT-2: insertvalue [2 x i16]
; CHECK-NOT: extractvalue
define [2 x i16] @f(ptr %p) {
  %v = load { i32, [2 x i16] }, ptr %p
  %inner = extractvalue { i32, [2 x i16] } %v, 1
  ret [2 x i16] %inner
}
