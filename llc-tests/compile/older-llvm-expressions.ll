; Only LLVM 18 has these constant expressions, and its builder makes them too.
; UNSUPPORTED: llvm-19
; RUN: %validate
; RUN: llc %s -o - | FileCheck %s

@a = addrspace(1) global [2 x i32] zeroinitializer
@b = addrspace(1) global i32 0

; CHECK: OpULessThan
; CHECK: OpShiftLeftLogical
define spir_kernel void @k(ptr addrspace(1) %out) {
  %is = zext i1 icmp ult (i64 ptrtoint (ptr addrspace(1) @a to i64), i64 ptrtoint (ptr addrspace(1) @b to i64)) to i64
  %sum = add i64 %is, shl (i64 ptrtoint (ptr addrspace(1) @a to i64), i64 3)
  store i64 %sum, ptr addrspace(1) %out
  ret void
}
