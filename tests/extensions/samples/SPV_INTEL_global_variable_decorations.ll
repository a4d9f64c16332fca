; WRITES: ImplementInCSRINTEL 1
; READS: !{i32 6149, i32 1}
; WITHOUT: dropped
; UNVALIDATED: spirv-val does not know the extension

@g = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 6149, i1 true}}
