; WRITES: InitiationIntervalALTERA 4
; READS: !initiation_interval
; WITHOUT: dropped

define spir_kernel void @k() !initiation_interval !{i32 4} {
  ret void
}
