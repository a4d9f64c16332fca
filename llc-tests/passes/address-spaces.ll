; RUN: %opt -passes=spirv-address-spaces %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK: @table = private addrspace(2) constant
; CHECK: @shared = internal addrspace(1) global
@table = private constant [2 x i16] [i16 3, i16 5]
@shared = internal global i16 7

; CHECK-LABEL: @direct
; CHECK: load i16, ptr addrspace(2)
define i16 @direct(i64 %i) {
  %p = getelementptr i16, ptr @table, i64 %i
  %v = load i16, ptr %p
  ret i16 %v
}

; CHECK-LABEL: @mixed
; CHECK: addrspacecast ptr {{.*}} to ptr addrspace(4)
; CHECK: load i16, ptr addrspace(4)
define i16 @mixed(i1 %c) {
  %own = alloca i16
  %p = select i1 %c, ptr %own, ptr @shared
  %v = load i16, ptr %p
  ret i16 %v
}
