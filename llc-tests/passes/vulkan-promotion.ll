; RUN: %opt -passes=spirv-vulkan-promotion %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: llc -filetype=obj %s -o - | spirv-val --target-env vulkan1.3 -

target triple = "spirv64-unknown-vulkan1.3"

define internal void @fill(ptr %pair, i32 %n) {
  %second = getelementptr i32, ptr %pair, i64 1
  store i32 %n, ptr %second
  ret void
}

; CHECK-LABEL: @k(
; CHECK-NOT: alloca
; CHECK: store i32 %n, ptr addrspace(1) %out
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %pair = alloca [2 x i32]
  call void @fill(ptr %pair, i32 %n)
  %second = getelementptr i32, ptr %pair, i64 1
  %x = load i32, ptr %second
  store i32 %x, ptr addrspace(1) %out
  ret void
}
