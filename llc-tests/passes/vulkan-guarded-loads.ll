; RUN: %opt -passes=spirv-vulkan-guarded-loads %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: llc -filetype=obj %s -o - | spirv-val --target-env vulkan1.3 -

target triple = "spirv64-unknown-vulkan1.3"

; CHECK: [[MOVED:%.*]] = getelementptr i8, ptr addrspace(1) %in
; CHECK: load i32, ptr addrspace(1) [[MOVED]]
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %is_given = icmp ne ptr addrspace(1) %in, null
  br i1 %is_given, label %copy, label %done
copy:
  %word = load i32, ptr addrspace(1) %in
  store i32 %word, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
