; Bitcode whose debug info is broken compiles without it, and LLVM prints nothing on the way.
; RUN: llvm-as -disable-verify -disable-auto-upgrade-debug-info %s -o %t.bc
; RUN: opt -disable-output %t.bc 2>&1 | grep 'invalid debug info'
; RUN: llc %t.bc -o %t.s 2>&1 | diff /dev/null -
; RUN: FileCheck %s --implicit-check-not=Debug < %t.s
; CHECK: OpEntryPoint Kernel

define spir_kernel void @k() !dbg !3 {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "k.cl", directory: ".")
; A definition must name its unit.
!3 = distinct !DISubprogram(name: "k", scope: !2, file: !2, type: !4, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{null})
