; RUN: %opt -passes=spirv-builtin-variables %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

; CHECK-NOT: @__spirv_BuiltInGlobalSize =
@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>

; CHECK-LABEL: @by_offset
; CHECK: @_Z25__spirv_BuiltInGlobalSizei(i32 2)
; CHECK-NOT: alloca
define i32 @by_offset() {
  %z = load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 16)
  ret i32 %z
}

; CHECK-LABEL: @by_index
; CHECK-NOT: alloca
; CHECK-COUNT-2: select
define i64 @by_index(i64 %i) {
  %p = getelementptr i64, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 %i
  %n = load i64, ptr addrspace(1) %p, align 8
  ret i64 %n
}

; CHECK-LABEL: @across_lanes
; CHECK: alloca
; CHECK-COUNT-3: @_Z25__spirv_BuiltInGlobalSizei
define i64 @across_lanes(i64 %i) {
  %p = getelementptr i32, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 %i
  %n = load i64, ptr addrspace(1) %p, align 4
  ret i64 %n
}
