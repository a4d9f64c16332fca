; WRITES: AtomicFloat16VectorNV
; WRITES: OpAtomicFAddEXT
; READS: __spirv_AtomicFAddEXT
; WITHOUT: lowered

define <2 x half> @f(ptr addrspace(1) %p, <2 x half> %x) {
  %r = call <2 x half> @__spirv_AtomicFAddEXT(ptr addrspace(1) %p, i32 1, i32 0, <2 x half> %x)
  ret <2 x half> %r
}

declare <2 x half> @__spirv_AtomicFAddEXT(ptr addrspace(1), i32, i32, <2 x half>)
