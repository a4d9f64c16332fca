; WRITES: OpAtomicFAddEXT
; WRITES: AtomicFloat32AddEXT
; READS: __spirv_AtomicFAddEXT
; WITHOUT: lowered

define float @f(ptr addrspace(1) %p, float %x) {
  %r = atomicrmw fadd ptr addrspace(1) %p, float %x monotonic
  ret float %r
}
