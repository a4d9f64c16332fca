; RUN: %opt -passes=spirv-guarded-loads %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: sed s/vulkan1.3/unknown/ %s > %t.ll
; RUN: %opt -passes='spirv-guarded-loads<device=rusticl>' %t.ll | FileCheck %s
; RUN: %opt -passes=spirv-guarded-loads %t.ll | FileCheck %s --check-prefix=KEPT
; KEPT-NOT: getelementptr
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

; CHECK-LABEL: @flag
; CHECK: %always = load i32, ptr addrspace(1) %out
; CHECK: [[MOVED:%.*]] = getelementptr i8, ptr addrspace(1) %in
; CHECK: %word = load i32, ptr addrspace(1) [[MOVED]]
; CHECK: %after = load i32, ptr addrspace(1) %out
define spir_kernel void @flag(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %always = load i32, ptr addrspace(1) %out
  %is_given = icmp ne i32 %always, 0
  br i1 %is_given, label %copy, label %done
copy:
  %word = load i32, ptr addrspace(1) %in
  store i32 %word, ptr addrspace(1) %out
  br label %done
done:
  %after = load i32, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @loop
; CHECK: %before = load i32, ptr addrspace(1) %out
; CHECK: [[MOVED:%.*]] = getelementptr i8, ptr addrspace(1) %in
; CHECK: %behind = load i32, ptr addrspace(1) [[MOVED]]
define spir_kernel void @loop(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  br label %test
test:
  %before = load i32, ptr addrspace(1) %out
  %is_over = icmp eq i32 %before, 0
  br i1 %is_over, label %done, label %body
body:
  %behind = load i32, ptr addrspace(1) %in
  store i32 %behind, ptr addrspace(1) %out
  br label %test
done:
  ret void
}
