; WRITES: OpVariableLengthArrayINTEL
; WRITES: OpSaveMemoryINTEL
; WRITES: OpRestoreMemoryINTEL
; READS: alloca i32, i64 %n
; READS: llvm.stacksave
; READS: llvm.stackrestore
; WITHOUT: lowered

define void @f(i64 %n) {
  %saved = call ptr @llvm.stacksave.p0()
  %array = alloca i32, i64 %n
  store volatile i32 1, ptr %array
  call void @llvm.stackrestore.p0(ptr %saved)
  ret void
}

declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
