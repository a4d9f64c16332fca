; WRITES: OpReadPipeBlockingALTERA
; READS: __spirv_ReadPipeBlockingINTEL
; WITHOUT: refused

define void @f(target("spirv.Pipe", 0) %pipe, ptr addrspace(4) %to) {
  call void @__spirv_ReadPipeBlockingINTEL(target("spirv.Pipe", 0) %pipe, ptr addrspace(4) %to, i32 4, i32 4)
  ret void
}

declare void @__spirv_ReadPipeBlockingINTEL(target("spirv.Pipe", 0), ptr addrspace(4), i32, i32)
