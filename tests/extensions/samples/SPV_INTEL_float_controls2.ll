; WRITES: FunctionRoundingModeINTEL 32 RTP
; READS: "VCFloatControl"="16"
; WITHOUT: refused

define spir_func void @f() "VCFloatControl"="16" {
  ret void
}
