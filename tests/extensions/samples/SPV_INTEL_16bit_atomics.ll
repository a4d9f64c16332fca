; ALSO: +SPV_KHR_bfloat16,+SPV_EXT_shader_atomic_float_min_max
; WRITES: Int16AtomicsINTEL
; WRITES: AtomicBFloat16MinMaxINTEL
; WRITES: OpAtomicIAdd
; READS: i16 @_Z18__spirv_AtomicIAdd
; READS: bfloat @_Z21__spirv_AtomicFMaxEXT
; WITHOUT: lowered
; UNVALIDATED: spirv-val does not know the capability

define i16 @f(ptr addrspace(1) %p, i16 %x, bfloat %y) {
  %old = atomicrmw fmax ptr addrspace(1) %p, bfloat %y monotonic
  %r = atomicrmw add ptr addrspace(1) %p, i16 %x monotonic
  ret i16 %r
}
