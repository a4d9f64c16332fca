; WRITES: NumbanksALTERA 4
; READS: {numbanks:4}
; WITHOUT: dropped

@text = private addrspace(1) constant [13 x i8] c"{numbanks:4}\00", section "llvm.metadata"

define spir_kernel void @k() {
  %v = alloca [64 x i32]
  call void @llvm.var.annotation.p0.p1(ptr %v, ptr addrspace(1) @text, ptr addrspace(1) null, i32 0, ptr addrspace(1) null)
  ret void
}

declare void @llvm.var.annotation.p0.p1(ptr, ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1))
