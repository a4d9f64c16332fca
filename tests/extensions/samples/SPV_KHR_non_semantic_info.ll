; FLAGS: --spirv-debug-info-version=nonsemantic-shader-100 --spirv-preserve-auxdata
; WRITES: "NonSemantic.Shader.DebugInfo.100"
; WRITES: "NonSemantic.AuxData"
; READS: !DILocation(line: 2, column: 3
; READS: "origin"="generated"
; WITHOUT: lowered
define spir_kernel void @k() "origin"="generated" !dbg !3 {
  ret void, !dbg !DILocation(line: 2, column: 3, scope: !3)
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "a.cl", directory: "/src")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)
