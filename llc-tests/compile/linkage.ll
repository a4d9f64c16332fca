; RUN: llc %s -o - | FileCheck %s --implicit-check-not=LinkageAttributes
; RUN: %validate

; CHECK-DAG: LinkageAttributes "table" Export
; CHECK-DAG: LinkageAttributes "elsewhere" Import
; CHECK-DAG: LinkageAttributes "imported" Import
; CHECK-DAG: LinkageAttributes "quote\"d" Export
; CHECK-DAG: LinkageAttributes "shared" Export
@table = addrspace(2) constant [2 x ptr addrspace(1)] [ptr addrspace(1) @own, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @elsewhere, i64 4)]
@own = internal addrspace(1) global i8 1
@elsewhere = external addrspace(1) global [2 x i32]

declare void @imported()
declare void @unused()

define void @"quote\22d"() {
  ret void
}

define weak_odr void @shared() {
  call void @hidden_away()
  ret void
}

define linkonce_odr void @discarded() {
  ret void
}

define internal void @hidden_away() {
  call void @imported()
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %p = load ptr addrspace(1), ptr addrspace(2) @table
  store ptr addrspace(1) %p, ptr addrspace(1) %out
  ret void
}
