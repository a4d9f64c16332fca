; RUN: llc --spirv-device=intel-gpu -filetype=obj %s -o %t.spv
; RUN: spirv-dis %t.spv | grep SPV_KHR_bit_instructions
; RUN: %opt -passes='spirv-emit<device=intel-gpu>' --spirvpasses-output=- -disable-output %s | cmp - %t.spv
; RUN: spirv-device intel-gpu -o %t.json
; RUN: %opt -passes=spirv-emit --spirvpasses-device=%t.json --spirvpasses-output=- -disable-output %s | cmp - %t.spv
; RUN: %if llvm-22 %{ %stock-llc -load-pass-plugin=%plugin -mtriple=spirv64 --spirvpasses-device=intel-gpu -filetype=obj %s -o - | cmp - %t.spv %}
; RUN: not %opt -passes='spirv-legalize<device=intel>' %s 2>&1 | FileCheck %s
; CHECK: unknown device 'intel'

define i32 @f(i32 %x) {
  %reversed = call i32 @llvm.bitreverse.i32(i32 %x)
  ret i32 %reversed
}

declare i32 @llvm.bitreverse.i32(i32)
