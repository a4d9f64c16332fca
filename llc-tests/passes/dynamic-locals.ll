; RUN: %opt -passes=spirv-dynamic-locals %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK-NOT: external
@words = external addrspace(3) global [0 x i32]
@bytes = external addrspace(3) global [0 x i8]

; CHECK: define internal i8 @read(ptr addrspace(3) %0)
; CHECK: getelementptr i8, ptr addrspace(3) %0, i64 1
define internal i8 @read() {
  %byte = load i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @bytes, i64 1)
  ret i8 %byte
}

; CHECK: define spir_kernel void @k(i32 %n, ptr addrspace(3) %0)
; CHECK-NEXT: store i32 %n, ptr addrspace(3) %0
; CHECK-NEXT: call i8 @read(ptr addrspace(3) %0)
define spir_kernel void @k(i32 %n) {
  store i32 %n, ptr addrspace(3) @words
  %byte = call i8 @read()
  ret void
}

; CHECK: define spir_kernel void @without()
define spir_kernel void @without() {
  ret void
}
