; RUN: llc %s -o %t.s 2>&1 | count 0
; RUN: declares Linkage Int8 < %t.s
; RUN: FileCheck %s --implicit-check-not=OpBitReverse < %t.s
; RUN: llc --spirv-ext=+SPV_KHR_bit_instructions %s -o - | FileCheck %s --check-prefix=NATIVE

; CHECK: OpShiftLeftLogical
; NATIVE: OpBitReverse
define i32 @f(i32 %x) {
  %r = call i32 @llvm.bitreverse.i32(i32 %x)
  ret i32 %r
}
