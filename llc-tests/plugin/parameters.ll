; RUN: %opt -passes='spirv-legalize<version=1.2;ext=+SPV_KHR_fma;+SPV_KHR_bit_instructions>' %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize --spirvpasses-ext=+SPV_KHR_bit_instructions -mtriple=spirv64v1.2 %s | FileCheck %s
; RUN: %if llvm-22 %{ %opt -passes=spirv-legalize --spirv-ext=+SPV_KHR_bit_instructions -mtriple=spirv64v1.2 %s | FileCheck %s %}
; RUN: not %opt -passes='spirv-legalize<version=2.0>' %s 2>&1 | FileCheck %s --check-prefix=VERSION
; RUN: not %opt -passes='spirv-legalize<fast>' %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; RUN: not %opt -passes=spirv-check %s 2>&1 | FileCheck %s --check-prefix=ILLEGAL

; VERSION: unknown SPIR-V version '2.0'
; UNKNOWN: unknown pass parameter 'fast'
; ILLEGAL: not legal IR: spirv-intrinsics must run first

; CHECK: __spirv_BitReverse
; CHECK: select i1 %c, i32
define { i32 } @f(i1 %c, i32 %x) {
  %reversed = call i32 @llvm.bitreverse.i32(i32 %x)
  %wrapped = insertvalue { i32 } poison, i32 %reversed, 0
  %r = select i1 %c, { i32 } %wrapped, { i32 } zeroinitializer
  ret { i32 } %r
}
