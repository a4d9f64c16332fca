; WRITES: ImplementInRegisterMapALTERA 1
; READS: !{i32 6191, i32 1}
; WITHOUT: dropped

@g = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 6191, i1 true}}
