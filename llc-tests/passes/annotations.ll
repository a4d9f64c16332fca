; RUN: %opt -passes='spirv-annotations<+SPV_INTEL_fpga_memory_attributes;+SPV_INTEL_cache_controls>' %s | FileCheck %s --implicit-check-not=@.text
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

@.text = private addrspace(1) constant [13 x i8] c"{numbanks:4}\00", section "llvm.metadata"
@.text.1 = private addrspace(1) constant [5 x i8] c"note\00", section "llvm.metadata"

; CHECK-LABEL: @f(
; CHECK: %v = alloca i32, align 4, !spirv.Decorations ![[#BANKS:]]
; CHECK-NEXT: %noted = getelementptr i8, ptr addrspace(1) %p, i32 0, !spirv.Decorations ![[#NOTE:]]
; CHECK-NEXT: store i32 1, ptr addrspace(1) %noted
; CHECK-NEXT: %[[#CACHED:]] = getelementptr i8, ptr addrspace(1) %p, i32 0, !spirv.Decorations ![[#CACHE:]]
; CHECK-NEXT: load i32, ptr addrspace(1) %[[#CACHED]]
define void @f(ptr addrspace(1) %p) {
entry:
  %v = alloca i32
  call void @llvm.var.annotation.p0.p1(ptr %v, ptr addrspace(1) @.text, ptr addrspace(1) null, i32 0, ptr addrspace(1) null)
  %noted = call ptr addrspace(1) @llvm.ptr.annotation.p1.p1(ptr addrspace(1) %p, ptr addrspace(1) @.text.1, ptr addrspace(1) null, i32 0, ptr addrspace(1) null)
  store i32 1, ptr addrspace(1) %noted
  %x = load i32, ptr addrspace(1) %p, !spirv.DecorationCacheControlINTEL !{!{i32 6442, i32 0, i32 1, i32 0}}
  ret void
}

; CHECK: ![[#BANKS]] = !{![[#BANKS+1]]}
; CHECK-NEXT: !{i32 5827, i32 4}
; CHECK-NEXT: ![[#NOTE]] =
; CHECK-NEXT: !{i32 5635, !"note"}
; CHECK-NEXT: ![[#CACHE]] =
; CHECK-NEXT: !{i32 6442, i32 0, i32 1}

declare void @llvm.var.annotation.p0.p1(ptr, ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1))
declare ptr addrspace(1) @llvm.ptr.annotation.p1.p1(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1))
