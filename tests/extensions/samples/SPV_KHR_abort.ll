; WRITES: OpAbortKHR
; READS: call void @llvm.trap()
; WITHOUT: lowered

define spir_kernel void @k() {
  call void @llvm.trap()
  unreachable
}
