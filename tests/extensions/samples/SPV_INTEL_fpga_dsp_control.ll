; WRITES: MathOpDSPModeALTERA 1 0
; READS: !prefer_dsp
; WITHOUT: dropped

define spir_func void @f() !prefer_dsp !{i32 1} {
  ret void
}
