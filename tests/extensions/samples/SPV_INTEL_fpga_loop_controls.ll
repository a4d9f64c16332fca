; WRITES: InitiationIntervalALTERA 2
; READS: !{!"llvm.loop.ii.count", i32 2}
; WITHOUT: dropped

define spir_func void @f(i1 %again) {
entry:
  br label %loop
loop:
  br i1 %again, label %loop, label %end, !llvm.loop !0
end:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.ii.count", i32 2}}
