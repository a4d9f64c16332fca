; WRITES: MaximumRegistersINTEL 128
; READS: i32 6461, i32 128
; WITHOUT: dropped

define spir_kernel void @k() {
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 6461, i32 128}
