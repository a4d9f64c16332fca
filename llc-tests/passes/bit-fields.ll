; RUN: %opt -passes=spirv-bit-fields %s 2> %t.warning | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARNING < %t.warning
; RUN: llc %s -o - | declares Linkage
; RUN: %validate

; This branch would be invalid under the Shader capability.
; WARNING: warning: {{.*}} without SPV_KHR_bit_instructions were expanded to shifts and masks
; CHECK: lshr i32
; CHECK-NOT: __spirv_BitField
define i32 @f(i32 %x, i32 %offset, i32 %count, i1 %c) {
entry:
  br i1 %c, label %extract, label %skip
extract:
  %r = call i32 @_Z24__spirv_BitFieldUExtractjjj(i32 %x, i32 %offset, i32 %count)
  ret i32 %r
skip:
  ret i32 0
}
declare i32 @_Z24__spirv_BitFieldUExtractjjj(i32, i32, i32)
