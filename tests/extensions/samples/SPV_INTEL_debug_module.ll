; WRITES: OpCapability DebugInfoModuleINTEL
; WRITES: DebugModuleINTEL
; READS: !DIModule(scope: null, name: "shapes", configMacros: "-DSIDES=3"
; WITHOUT: dropped
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug, imports: !{!3})
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "a.c", directory: "/src")
!3 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, entity: !4, file: !2, line: 1)
!4 = !DIModule(scope: null, name: "shapes", configMacros: "-DSIDES=3")
