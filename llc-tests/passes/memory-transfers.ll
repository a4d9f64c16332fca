; RUN: %opt -passes=spirv-memory-transfers %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK-LABEL: @short
; CHECK-COUNT-2: store i32 117901063
; CHECK-NEXT: ret void
define void @short(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 7, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 0, i1 false)
  ret void
}

; CHECK-LABEL: @overlapping
; CHECK: icmp ugt ptr %p, %q
; CHECK: phi i64
define void @overlapping(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

; CHECK-LABEL: @parts_of_global_memory
; CHECK: [[DEVICE:%.*]] = addrspacecast ptr addrspace(5) %p to ptr addrspace(1)
; CHECK: icmp ugt ptr addrspace(1) [[DEVICE]], %q
define void @parts_of_global_memory(ptr addrspace(5) %p, ptr addrspace(1) %q, i64 %n) {
  call void @llvm.memmove.p5.p1.i64(ptr addrspace(5) %p, ptr addrspace(1) %q, i64 %n, i1 false)
  ret void
}
