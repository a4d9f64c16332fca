; WRITES: RoundingModeRTZ 32
; READS: i32 4463, i32 32
; WITHOUT: refused
; FLAGS: --spirv-max-version=1.3

define spir_kernel void @k() {
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 4463, i32 32}
