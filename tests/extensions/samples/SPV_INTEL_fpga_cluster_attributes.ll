; WRITES: StallEnableALTERA
; READS: !stall_enable
; WITHOUT: dropped

define spir_func void @f() !stall_enable !{i32 1} {
  ret void
}
