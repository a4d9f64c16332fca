; The plugin writes the same module for Vulkan as spirv-llc does.
; RUN: llc -filetype=obj %s -o %t.spv
; RUN: spirv-val --target-env vulkan1.3 %t.spv
; RUN: %opt -passes=spirv-emit --spirvpasses-output=- -disable-output %s | cmp - %t.spv
; RUN: %if llvm-22 %{ %stock-llc -load-pass-plugin=%plugin -filetype=obj %s -o - | cmp - %t.spv %}
; RUN: llc %s -o - | FileCheck %s

target triple = "spirv64-unknown-vulkan1.3"

; CHECK: OpEntryPoint GLCompute %{{.*}} "k"
define spir_kernel void @k(ptr addrspace(1) %out, i24 %n) {
  store i24 %n, ptr addrspace(1) %out
  ret void
}
