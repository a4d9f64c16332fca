; WRITES: IOPipeStorageALTERA 3
; READS: !io_pipe_id
; WITHOUT: dropped

@pipe = addrspace(1) global { i32, i32, i32 } { i32 4, i32 4, i32 1 }, !io_pipe_id !{i32 3}
