; RUN: %opt -passes='spirv-null-pointers' %s | FileCheck %s
; RUN: %opt -passes='spirv-legalize,spirv-check' -disable-output %s
; RUN: %validate

; CHECK: @compared = internal addrspace(3) global <{ [4 x i8], i32 }> undef
; CHECK: @walked = internal addrspace(3) global [4 x i32] undef
@compared = internal addrspace(3) global i32 undef
@walked = internal addrspace(3) global [4 x i32] undef

; CHECK: %plain = alloca i32
; CHECK: alloca <{ [8 x i8], i64 }>, align 8
define i1 @f(i1 %c, ptr addrspace(1) %out, i64 %i) {
  %plain = alloca i32
  %shown = alloca i64
  store i32 1, ptr %plain
  store ptr %shown, ptr addrspace(1) %out
  %step = getelementptr i32, ptr addrspace(3) @walked, i64 %i
  %is_first = icmp eq ptr addrspace(3) %step, @walked
  %maybe = select i1 %is_first, ptr addrspace(3) @compared, ptr addrspace(3) null
  %is_null = icmp eq ptr addrspace(3) %maybe, null
  ret i1 %is_null
}
