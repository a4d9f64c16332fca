; RUN: %opt -passes=spirv-freeze %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: %sum = add i32 %a, %b
; CHECK: %pair = insertvalue [2 x i32] zeroinitializer, i32 %sum, 0
; CHECK-NEXT: ret [2 x i32] %pair
define [2 x i32] @f(i32 noundef %a, i32 noundef %b) {
  %sum = add nsw i32 %a, %b
  %pair = insertvalue [2 x i32] poison, i32 %sum, 0
  %frozen = freeze [2 x i32] %pair
  ret [2 x i32] %frozen
}

; CHECK: [[WHOLE:%.+]] = call i8 @llvm.fptoui.sat.i8.f32(float %x)
; CHECK-NEXT: ret i8 [[WHOLE]]
define i8 @convert(float noundef %x) {
  %whole = fptoui float %x to i8
  %frozen = freeze i8 %whole
  ret i8 %frozen
}

; CHECK-LABEL: @unknown
; CHECK: store volatile i32 %passed, ptr [[VARIABLE:%.+]], align
; CHECK: [[PASSED:%.+]] = load volatile i32, ptr [[VARIABLE]]
; CHECK: %loaded = load volatile i32, ptr addrspace(1) %p
; CHECK: add i32 [[PASSED]], %loaded
define i32 @unknown(i32 %passed, ptr addrspace(1) %p) {
  %loaded = load i32, ptr addrspace(1) %p
  %sum = add i32 %passed, %loaded
  %frozen = freeze i32 %sum
  ret i32 %frozen
}

; Nothing that the driver can see stores to this buffer.
; CHECK-LABEL: @input
; CHECK-NOT: volatile
define spir_kernel void @input(ptr addrspace(1) readonly %in, ptr addrspace(1) %out) {
  %loaded = load i32, ptr addrspace(1) %in
  %frozen = freeze i32 %loaded
  store i32 %frozen, ptr addrspace(1) %out
  ret void
}
