; Debug info in the form that every LLVM reads, through a pass that retypes, and back. The flags choose its form.
; RUN: llc %s -o - | FileCheck %s
; RUN: spirv-translate %s -o - | spirv-translate -r -S -o - | FileCheck %s --check-prefix=BACK
; RUN: llc --spv-emit-nonsemantic-debug-info %s -o - | FileCheck %s --check-prefix=SHADER
; RUN: llc --spirv-debug-info-version=none %s -o - | not grep Line
; RUN: spirv-translate --spirv-debug-info-version=legacy --spirv-text %s -o - | grep '"SPIRV.debug"'
; RUN: not llc --spirv-debug-info-version=dwarf %s -o -
; RUN: llc --spirv-allow-extra-diexpressions %s -o - | FileCheck %s --check-prefix=EXTRA

; RUN: %opt -passes='spirv-emit<debug-info=nonsemantic-shader-200;auxdata>' --spirvpasses-output=%t.spv %s -o /dev/null
; RUN: llc --spirv-debug-info-version=nonsemantic-shader-200 --spirv-preserve-auxdata -filetype=obj %s -o - | cmp - %t.spv
; RUN: %opt -passes=spirv-emit --spirvpasses-debug-info=legacy --spirvpasses-extra-diexpressions --spirvpasses-auxdata --spirvpasses-output=%t.spv %s -o /dev/null
; RUN: llc --spirv-debug-info-version=legacy --spirv-allow-extra-diexpressions --spirv-preserve-auxdata -filetype=obj %s -o - | cmp - %t.spv

; CHECK: OpExtInstImport "OpenCL.DebugInfo.100"
; CHECK-NOT: DebugOperation
; CHECK: %[[SLOT:[0-9]+]] = OpVariable
; CHECK: DebugScope
; CHECK-NEXT: OpLine %{{[0-9]+}} 2 3
; CHECK-NEXT: DebugDeclare %{{[0-9]+}} %[[SLOT]]
; CHECK: OpIAdd
; CHECK-NEXT: %[[SUM:[0-9]+]] = OpBitwiseAnd
; CHECK-NEXT: DebugValue %{{[0-9]+}} %[[SUM]]

; BACK: dbg{{[._]}}declare({{(metadata )?}}ptr %
; BACK: dbg{{[._]}}value({{(metadata )?}}i16 %
; BACK: !DILocalVariable(name: "slot"
; BACK: !DILocation(line: 2, column: 3

; SHADER: OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
; SHADER: DebugFunctionDefinition
; SHADER: DebugLine

; EXTRA: DebugOperation 32

target triple = "spirv64-unknown-unknown"

define spir_func i12 @f(i12 %x) nounwind !dbg !3 {
  %slot = alloca i32
  call void @llvm.dbg.declare(metadata ptr %slot, metadata !5, metadata !DIExpression()), !dbg !7
  %sum = add i12 %x, 1, !dbg !7
  call void @llvm.dbg.value(metadata i12 %sum, metadata !6, metadata !DIExpression()), !dbg !7
  call void @llvm.dbg.value(metadata i12 %x, metadata !6, metadata !DIExpression(DW_OP_not, DW_OP_stack_value)), !dbg !7
  ret i12 %sum, !dbg !7

unreached:
  call void @llvm.dbg.value(metadata i12 %x, metadata !6, metadata !DIExpression()), !dbg !7
  ret i12 0, !dbg !7
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "a.cl", directory: "/src")
!3 = distinct !DISubprogram(name: "f", file: !2, line: 1, type: !DISubroutineType(types: !{!4, !4}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DIBasicType(name: "ushort", size: 16, encoding: DW_ATE_unsigned)
!5 = !DILocalVariable(name: "slot", scope: !3, file: !2, line: 2, type: !4)
!6 = !DILocalVariable(name: "sum", scope: !3, file: !2, line: 2, type: !4)
!7 = !DILocation(line: 2, column: 3, scope: !3)
