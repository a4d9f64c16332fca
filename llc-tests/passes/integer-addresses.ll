; RUN: %opt -passes='spirv-integer-addresses<device=rusticl>' %s | FileCheck %s
; RUN: %opt -passes=spirv-integer-addresses %s | FileCheck %s --check-prefix=KEPT
; RUN: %opt -passes='spirv-legalize<device=rusticl>,spirv-check<device=rusticl>' -disable-output %s
; KEPT-NOT: select

; CHECK-LABEL: @constant(
; CHECK: [[BITS:%.+]] = ptrtoint ptr addrspace(2) %p to i64
; CHECK: __spirv_BuiltInNumWorkgroups
; CHECK: select i1 %{{.+}}, i64 0, i64 [[BITS]]
define i64 @constant(ptr addrspace(2) %p) {
  %bits = ptrtoint ptr addrspace(2) %p to i64
  ret i64 %bits
}

; CHECK-LABEL: @private(
; CHECK: [[SPARE:%.+]] = alloca i32
; CHECK: [[OTHER:%.+]] = ptrtoint ptr [[SPARE]] to i64
; CHECK: [[CHOSEN:%.+]] = select i1 %{{.+}}, i64 [[OTHER]], i64 %bits
; CHECK: inttoptr i64 [[CHOSEN]] to ptr
define ptr @private(i64 %bits) {
  %p = inttoptr i64 %bits to ptr
  ret ptr %p
}
