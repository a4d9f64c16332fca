; RUN: %opt -passes=spirv-globals %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: @plain = addrspace(1) global { i8, i32 } { i8 1, i32 2 }
@plain = addrspace(1) global { i8, i32 } { i8 1, i32 2 }
; CHECK: @odd = {{.*}} <{ [2 x i32] [i32 1, i32 16777215], ptr addrspace(1) @plain }>, align 8
@odd = addrspace(1) global { i1, i24, ptr addrspace(1) } { i1 true, i24 -1, ptr addrspace(1) @plain }
; CHECK: @bits = {{.*}} c"\05"
@bits = addrspace(2) constant <4 x i1> <i1 true, i1 false, i1 true, i1 false>
