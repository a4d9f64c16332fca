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

; It follows the host's other flags.
; RUN: echo 'define half @h(half %x) { %y = fneg half %x ret half %y }' > %t.half.ll
; RUN: %stock-llc -load-pass-plugin=%plugin -mtriple=spirv64 --spirvpasses-avoid=Float16 %t.half.ll -o - | declares Linkage Int16
; RUN: echo 'declare i32 @__spirv_BitReverse(i32) define i32 @r(i32 %x) { %y = call i32 @__spirv_BitReverse(i32 %x) ret i32 %y }' > %t.bits.ll
; RUN: %stock-llc -load-pass-plugin=%plugin -mtriple=spirv64 %t.bits.ll -o - | grep 'OpCapability Shader'
; RUN: %stock-llc -load-pass-plugin=%plugin -mtriple=spirv64 --avoid-spirv-capabilities=Shader %t.bits.ll -o - | not grep Shader
; RUN: echo 'declare void @llvm.genx.own() define void @g() { call void @llvm.genx.own() ret void }' > %t.genx.ll
; RUN: not %stock-llc -load-pass-plugin=%plugin -mtriple=spirv64 %t.genx.ll -o -
; RUN: %stock-llc -load-pass-plugin=%plugin -mtriple=spirv64 --spv-allow-unknown-intrinsics=llvm.genx. %t.genx.ll -o - | grep '"llvm.genx.own" Import'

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
