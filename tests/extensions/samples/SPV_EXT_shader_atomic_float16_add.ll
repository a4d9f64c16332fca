; ALSO: +SPV_EXT_shader_atomic_float_add
; WRITES: OpAtomicFAddEXT
; WRITES: AtomicFloat16AddEXT
; READS: __spirv_AtomicFAddEXT
; WITHOUT: lowered

define half @f(ptr addrspace(1) %p, half %x) {
  %r = atomicrmw fadd ptr addrspace(1) %p, half %x monotonic
  ret half %r
}
