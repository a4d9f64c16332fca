; WRITES: NamedSubgroupSizeINTEL
; READS: !{i32 -1}
; WITHOUT: refused
; UNVALIDATED: spirv-val does not know the extension

define spir_kernel void @k() !intel_reqd_sub_group_size !{i32 -1} {
  ret void
}
