; WRITES: OpAtomicFMinEXT
; WRITES: AtomicFloat64MinMaxEXT
; READS: __spirv_AtomicFMinEXT
; WITHOUT: lowered

define double @f(ptr addrspace(1) %p, double %x) {
  %r = atomicrmw fmin ptr addrspace(1) %p, double %x monotonic
  ret double %r
}
