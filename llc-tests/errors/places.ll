; RUN: split-file %s %t
; RUN: not llc %t/unverified.ll -o - 2>&1 | FileCheck %s --check-prefix=UNVERIFIED
; RUN: not llc %t/arguments.ll -o - 2>&1 | FileCheck %s --check-prefix=ARGUMENTS
; RUN: not llc %t/version.ll -mtriple=spirv64v1.2 -o - 2>&1 | FileCheck %s --check-prefix=VERSION
; RUN: not llc %t/types.ll -o - 2>&1 | FileCheck %s --check-prefix=TYPES

;--- unverified.ll
; UNVERIFIED: spirv-llc: error: {{.*}}unverified.ll: the IR is not valid: Instruction does not dominate all uses
; UNVERIFIED: in function early
define i32 @early() {
  %a = add i32 %b, 1
  %b = add i32 1, 1
  ret i32 %a
}

;--- arguments.ll
; ARGUMENTS: __spirv_ControlBarrier: an argument (IdMemorySemantics) is missing
; ARGUMENTS-NEXT: in function short
; ARGUMENTS-NEXT: call void @__spirv_ControlBarrier(i32 2, i32 2)
define void @short() {
  call void @__spirv_ControlBarrier(i32 2, i32 2)
  ret void
}
declare void @__spirv_ControlBarrier(i32, i32)

;--- version.ll
; VERSION: OpGroupNonUniformElect exists only in SPIR-V 1.3 to 1.6
; VERSION-NEXT: in function elects
; VERSION: help: {{.*}}spirv64v1.3
define i32 @elects() {
  %r = call i32 @_Z15sub_group_electv()
  ret i32 %r
}
declare i32 @_Z15sub_group_electv()

;--- types.ll
; TYPES: __spirv_IAdd: operand 1 must be of the type of the result
; TYPES: __spirv_ocl_sqrt: the result must be a float, or a vector of them
define void @mistyped(ptr addrspace(1) %image) {
  call i32 @__spirv_IAdd(float 1.0, i32 1)
  call i64 @__spirv_ocl_sqrt(i64 1)
  ret void
}
declare i32 @__spirv_IAdd(float, i32)
declare i64 @__spirv_ocl_sqrt(i64)
