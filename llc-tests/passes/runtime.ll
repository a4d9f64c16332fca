; RUN: %opt -passes=spirv-runtime %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate
; RUN: llc --no-runtime %s -o - | FileCheck %s --check-prefix=OFF
; RUN: llc -mtriple=spirv32 -filetype=obj %s -o - | spirv-val -

; OFF-DAG: "sinf" Import
; OFF-DAG: "strlen" Import

; CHECK-DAG: @spirv.heap = internal addrspace(1) global [524288 x [4 x i32]]
; CHECK-DAG: define internal float @sinf.import
; CHECK-DAG: call spir_func float @_Z15__spirv_ocl_sinf
; CHECK-DAG: define internal i64 @runtime.strlen(ptr addrspace(1)
declare float @sinf(float)
declare i64 @strlen(ptr addrspace(1))
declare ptr @_Znwm(i64)
; With other parameters than C's, it is the user's own.
; CHECK-DAG: declare void @free(i32)
declare void @free(i32)

define float @user(ptr addrspace(1) %text, float %x) {
  %length = call i64 @strlen(ptr addrspace(1) %text)
  %block = call ptr @_Znwm(i64 %length)
  store i8 0, ptr %block
  call void @free(i32 1)
  %y = call float @sinf(float %x)
  ret float %y
}
