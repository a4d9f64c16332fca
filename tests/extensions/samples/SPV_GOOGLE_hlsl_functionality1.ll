; WRITES: UserSemantic "note"
; READS: c"note\00"
; WITHOUT: dropped
; FLAGS: --spirv-max-version=1.2

@g = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 5635, !"note"}}
