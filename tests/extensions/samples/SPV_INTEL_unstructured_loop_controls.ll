; WRITES: OpLoopControlINTEL
; READS: llvm.loop.unroll.disable
; WITHOUT: lowered

define spir_func void @f() {
entry:
  br label %loop
loop:
  br label %loop, !llvm.loop !0
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
