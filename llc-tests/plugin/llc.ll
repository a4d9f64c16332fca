; Inside stock llc the plugin writes what spirv-llc does.
; REQUIRES: llvm-22
; RUN: %stock-llc -load-pass-plugin=%plugin -mtriple=spirv64v1.3 -filetype=obj %s -o %t.plugin.spv
; RUN: llc -mtriple=spirv64v1.3 -filetype=obj %s -o - | cmp - %t.plugin.spv
; RUN: %stock-llc -load-pass-plugin=%plugin -mtriple=spirv64 --spirv-ext=+SPV_KHR_bit_instructions %s -o %t.plugin.s
; RUN: llc -mtriple=spirv64 --spirv-ext=+SPV_KHR_bit_instructions %s -o - | cmp - %t.plugin.s
; RUN: declares Linkage BitInstructions SPV_KHR_bit_instructions < %t.plugin.s

; Its own option takes what the host rejects.
; RUN: not %stock-llc -load-pass-plugin=%plugin -mtriple=spirv64 --spirv-ext=+all %s -o -
; RUN: %stock-llc -load-pass-plugin=%plugin -mtriple=spirv64 --spirvpasses-ext=+all %s -o - | cmp - %t.plugin.s

; A refusal leaves no output.
; RUN: echo 'define void @g(fp128) { ret void }' | not %stock-llc -load-pass-plugin=%plugin -mtriple=spirv64 -o %t.none.s
; RUN: not test -e %t.none.s

; Other targets are left alone.
; RUN: %stock-llc -mtriple=x86_64-linux-gnu %s -o %t.x86.s
; RUN: %stock-llc -load-pass-plugin=%plugin -mtriple=x86_64-linux-gnu %s -o - | cmp - %t.x86.s

define [2 x i32] @f(i1 %c, [2 x i32] %a, i32 %x) {
  %chosen = select i1 %c, [2 x i32] %a, [2 x i32] zeroinitializer
  %reversed = call i32 @llvm.bitreverse.i32(i32 %x)
  %r = insertvalue [2 x i32] %chosen, i32 %reversed, 1
  ret [2 x i32] %r
}
