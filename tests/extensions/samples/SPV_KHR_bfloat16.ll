; WRITES: OpTypeFloat 16 BFloat16KHR
; WRITES: OpFConvert
; READS: fptrunc float
; WITHOUT: lowered

define void @f(ptr addrspace(1) %p, float %x) {
  %b = fptrunc float %x to bfloat
  store bfloat %b, ptr addrspace(1) %p
  ret void
}
