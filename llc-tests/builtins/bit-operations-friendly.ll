; RUN: llc %s -o %t.s 2>&1 | FileCheck %s --check-prefix=WARNING
; RUN: declares Linkage Int64 Shader < %t.s
; RUN: FileCheck %s < %t.s
; RUN: %validate
; RUN: llc --spirv-ext=+SPV_KHR_bit_instructions %s -o %t.s 2>&1 | count 0
; RUN: declares Linkage Int64 BitInstructions SPV_KHR_bit_instructions < %t.s

; WARNING: warning: {{.*}} without SPV_KHR_bit_instructions declare the Shader capability

; CHECK: OpBitFieldInsert
; CHECK: OpBitFieldSExtract
; CHECK: OpBitFieldUExtract
; CHECK: OpBitReverse
define <2 x i64> @f(<2 x i64> %x, i32 %n) {
  %a = call <2 x i64> @_Z22__spirv_BitFieldInsertDv2_lS_jj(<2 x i64> %x, <2 x i64> %x, i32 %n, i32 2)
  %b = call <2 x i64> @_Z24__spirv_BitFieldSExtractDv2_ljj(<2 x i64> %a, i32 %n, i32 2)
  %c = call <2 x i64> @_Z24__spirv_BitFieldUExtractDv2_ljj(<2 x i64> %b, i32 %n, i32 2)
  %d = call <2 x i64> @_Z18__spirv_BitReverseDv2_l(<2 x i64> %c)
  ret <2 x i64> %d
}
declare <2 x i64> @_Z22__spirv_BitFieldInsertDv2_lS_jj(<2 x i64>, <2 x i64>, i32, i32)
declare <2 x i64> @_Z24__spirv_BitFieldSExtractDv2_ljj(<2 x i64>, i32, i32)
declare <2 x i64> @_Z24__spirv_BitFieldUExtractDv2_ljj(<2 x i64>, i32, i32)
declare <2 x i64> @_Z18__spirv_BitReverseDv2_l(<2 x i64>)
