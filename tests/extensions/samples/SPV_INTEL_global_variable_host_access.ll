; WRITES: HostAccessINTEL ReadINTEL "counter"
; READS: !{i32 6188, i32 1, !"counter"}
; WITHOUT: dropped

@g = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 6188, i32 1, !"counter"}}
