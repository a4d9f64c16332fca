; REQUIRES: llvm-23
; RUN: %opt -passes=spirv-cleanup %s | FileCheck %s
; RUN: %validate

; CHECK: @table = internal addrspace(2) constant [3 x i8] c"\01\02\03"
; CHECK: @pair = addrspace(1) global { i16, <2 x i32> } { i16 7, <2 x i32> <i32 1, i32 2> }
; CHECK: @address = addrspace(1) global i64 ptrtoint (ptr addrspace(1) @pair to i64)
; CHECK: @imported = external addrspace(1) global i32
@table = internal addrspace(2) constant [3 x b8] [b8 1, b8 2, b8 3]
@pair = addrspace(1) global { b16, <2 x b32> } { b16 7, <2 x b32> <b32 1, b32 2> }
@address = addrspace(1) global b64 bitcast (ptr addrspace(1) @pair to b64)
@imported = external addrspace(1) global b32

; CHECK: define i64 @pick(i1 %c, i64 %bits, ptr byval([2 x i8]) %pair)
; CHECK-NEXT: select i1 %c, i64 %bits, i64 0
define b64 @pick(i1 %c, b64 %bits, ptr byval([2 x b8]) %pair) {
  %picked = select i1 %c, b64 %bits, b64 0
  ret b64 %picked
}

; CHECK: alloca [2 x i8]
; CHECK: ptrtoint ptr addrspace(1) %out to i64
; CHECK: inttoptr i64 %picked to ptr addrspace(1)
; CHECK: getelementptr i8, ptr addrspace(2) @table
; CHECK: @llvm.masked.store.v2i32.p1(<2 x i32> splat (i32 5)
define spir_kernel void @k(ptr addrspace(1) %out, i64 %i, <2 x i32> %on) {
  %pair = alloca [2 x b8]
  %bits = bitcast ptr addrspace(1) %out to b64
  %picked = call b64 @pick(i1 true, b64 %bits, ptr byval([2 x b8]) %pair)
  %again = bitcast b64 %picked to ptr addrspace(1)
  %entry = getelementptr b8, ptr addrspace(2) @table, i64 %i
  %byte = load b8, ptr addrspace(2) %entry
  %number = bitcast b8 %byte to i8
  store i8 %number, ptr addrspace(1) %again
  %mask = trunc <2 x i32> %on to <2 x i1>
  call void @llvm.masked.store(<2 x b32> splat (b32 5), ptr addrspace(1) align 4 @imported, <2 x i1> %mask)
  ret void
}
