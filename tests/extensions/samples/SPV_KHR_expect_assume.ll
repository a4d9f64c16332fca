; WRITES: OpAssumeTrueKHR
; WRITES: OpExpectKHR
; READS: llvm.assume
; READS: llvm.expect
; WITHOUT: dropped

define i32 @f(i1 %c, i32 %x) {
  call void @llvm.assume(i1 %c)
  %r = call i32 @llvm.expect.i32(i32 %x, i32 1)
  ret i32 %r
}

declare void @llvm.assume(i1)
declare i32 @llvm.expect.i32(i32, i32)
