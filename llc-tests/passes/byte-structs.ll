; RUN: %opt -passes=spirv-byte-structs %s | FileCheck %s
; RUN: %opt -passes='spirv-byte-structs<device=pocl>' %s | FileCheck %s --check-prefix=KEPT

; CHECK-LABEL: @callee(ptr %bytes, ptr byval({ i32 }) %word)
; CHECK: [[COPY:%.+]] = alloca { i8, i8 }, align 4
; CHECK: call void @llvm.memcpy{{.+}}[[COPY]], ptr {{.*}}%bytes, i64 2
; CHECK: store i8 1, ptr [[COPY]]
; KEPT: @callee(ptr byval({ i8, i8 }) align 4 %bytes
define void @callee(ptr byval({ i8, i8 }) align 4 %bytes, ptr byval({ i32 }) %word) {
  store i8 1, ptr %bytes
  ret void
}

; CHECK-LABEL: @caller(
; CHECK: call void @callee(ptr %given, ptr byval({ i32 }) %given)
define void @caller(ptr %given) {
  call void @callee(ptr byval({ i8, i8 }) align 4 %given, ptr byval({ i32 }) %given)
  ret void
}
