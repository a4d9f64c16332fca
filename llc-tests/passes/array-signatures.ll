; RUN: %opt -passes='spirv-array-signatures' %s | FileCheck %s
; RUN: %opt -passes='spirv-legalize,spirv-check' -disable-output %s
; RUN: %validate

; CHECK: define { i16, { i64, i64 } } @small({ i64, i64 } %a)
define { i16, [2 x i64] } @small([2 x i64] %a) {
  %whole = insertvalue { i16, [2 x i64] } zeroinitializer, [2 x i64] %a, 1
  ret { i16, [2 x i64] } %whole
}

; CHECK: declare void @large(ptr, ptr)
declare [99 x i8] @large([99 x i8])

; CHECK: call void @large(ptr %{{.+}}, ptr [[RESULT:%.+]])
; CHECK-NEXT: load [99 x i8], ptr [[RESULT]]
define spir_kernel void @k(ptr addrspace(1) %p) {
  %given = load [99 x i8], ptr addrspace(1) %p
  %taken = call [99 x i8] @large([99 x i8] %given)
  store [99 x i8] %taken, ptr addrspace(1) %p
  ret void
}
