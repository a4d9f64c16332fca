; WRITES: OpCapability BitInstructions
; WRITES: OpBitReverse
; READS: llvm.bitreverse
; WITHOUT: lowered

define i32 @f(i32 %x) {
  %r = call i32 @llvm.bitreverse.i32(i32 %x)
  ret i32 %r
}

declare i32 @llvm.bitreverse.i32(i32)
