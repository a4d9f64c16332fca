; llc replaces the module's data layout while it parses. The plugin puts it back, so the field stays at byte 4.
; REQUIRES: llvm-22
; RUN: llc -filetype=obj %s -o %t.spv
; RUN: %stock-llc -load-pass-plugin=%plugin -filetype=obj %s -o - | cmp - %t.spv
; RUN: llvm-as %s -o %t.bc
; RUN: %stock-llc -load-pass-plugin=%plugin -filetype=obj %t.bc -o - | cmp - %t.spv
; RUN: grep -v '^target datalayout' %s | llc -filetype=obj -o - | not cmp -s - %t.spv

target datalayout = "e-i64:32-G1"
target triple = "spirv64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %field = getelementptr { i8, i64 }, ptr addrspace(1) %p, i64 0, i32 1
  store i64 7, ptr addrspace(1) %field, align 4
  ret void
}
