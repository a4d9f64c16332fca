; WRITES: OpConstantCompositeContinuedINTEL
; READS: [70000 x i8] c"\01\01
; WITHOUT: lowered
; UNVALIDATED: spirv-val wants the continuation in a block

; The test writes this out, one byte for each lane.
@long = addrspace(1) constant [70000 x i8] REPEATED(70000, i8 1)
