; RUN: %opt -passes=spirv-function-pointers %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: @table = {{.*}} [ptr inttoptr (i64 16 to ptr), ptr inttoptr (i64 32 to ptr)]
@table = internal addrspace(2) constant [2 x ptr] [ptr @twice, ptr @same]

define internal i32 @twice(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

define internal i32 @same(i32 %x) {
  ret i32 %x
}

; CHECK-LABEL: @k
; CHECK: call i32 @twice(i32 1)
; CHECK: call spir_func i32 @spirv.dispatch(i32 %direct, i64
define spir_kernel void @k(i64 %i) {
  %slot = getelementptr ptr, ptr addrspace(2) @table, i64 %i
  %f = load ptr, ptr addrspace(2) %slot
  %direct = call i32 @twice(i32 1)
  %r = call i32 %f(i32 %direct)
  ret void
}
; CHECK: switch i64
; CHECK: call void @llvm.trap()
