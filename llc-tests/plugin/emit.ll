; From opt, spirv-emit writes what spirv-llc does.
; RUN: %opt -passes='spirv-emit<version=1.2>' "--spirvpasses-output=%t (a, b).spv" -disable-output %s
; RUN: llc -mtriple=spirv64v1.2 -filetype=obj %s -o - | cmp - "%t (a, b).spv"
; RUN: spirv-val "%t (a, b).spv"
; RUN: %opt -passes='spirv-emit<asm;ext=+SPV_KHR_bit_instructions>' --spirvpasses-output=- -disable-output %s > %t.s
; RUN: llc --spirv-ext=+SPV_KHR_bit_instructions %s -o - | cmp - %t.s
; RUN: declares Linkage BitInstructions SPV_KHR_bit_instructions < %t.s

; RUN: not %opt -passes=spirv-emit -disable-output %s 2>&1 | FileCheck %s --check-prefix=NOWHERE
; NOWHERE: help: pass --spirvpasses-output=FILE
; RUN: not %opt -passes=spirv-emit --spirvpasses-output=%t.missing/k.spv -disable-output %s 2>&1 | FileCheck %s --check-prefix=UNWRITABLE
; UNWRITABLE: error: {{.*}}cannot write {{.*}}k.spv

; A refusal leaves an older file as it was.
; RUN: echo older > %t.kept
; RUN: sed 's/i32/fp128/g; s/bitreverse.fp128/sqrt.f128/' %s > %t.refused.ll
; RUN: not %opt -passes=spirv-emit --spirvpasses-output=%t.kept -disable-output %t.refused.ll
; RUN: grep -x older %t.kept

; So does a write that fails.
; RUN: not sh -c 'trap "" XFSZ; ulimit -f 0; exec "$@"' - %opt -passes=spirv-emit --spirvpasses-output=%t.kept -disable-output %s
; RUN: grep -x older %t.kept

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spirv64-unknown-unknown"

declare i32 @llvm.bitreverse.i32(i32)

define spir_func i32 @reverse(i32 %x) {
  %reversed = call i32 @llvm.bitreverse.i32(i32 %x)
  ret i32 %reversed
}
