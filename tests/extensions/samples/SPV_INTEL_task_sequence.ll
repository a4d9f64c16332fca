; WRITES: OpTaskSequenceCreateALTERA
; WRITES: OpTaskSequenceGetALTERA
; READS: spirv.TaskSequenceINTEL
; READS: __spirv_TaskSequenceCreateINTEL_R
; READS: __spirv_TaskSequenceAsyncINTEL
; WITHOUT: refused
; UNVALIDATED: spirv-val does not let the instruction name a function

define i32 @twice(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

define i32 @f(i32 %x) {
  %tasks = call target("spirv.TaskSequenceINTEL") @__spirv_TaskSequenceCreateINTEL(ptr @twice, i32 1, i32 0, i32 1, i32 1)
  call void @__spirv_TaskSequenceAsyncINTEL(target("spirv.TaskSequenceINTEL") %tasks, i32 %x)
  %r = call i32 @__spirv_TaskSequenceGetINTEL(target("spirv.TaskSequenceINTEL") %tasks)
  call void @__spirv_TaskSequenceReleaseINTEL(target("spirv.TaskSequenceINTEL") %tasks)
  ret i32 %r
}

declare target("spirv.TaskSequenceINTEL") @__spirv_TaskSequenceCreateINTEL(ptr, i32, i32, i32, i32)
declare void @__spirv_TaskSequenceAsyncINTEL(target("spirv.TaskSequenceINTEL"), i32)
declare i32 @__spirv_TaskSequenceGetINTEL(target("spirv.TaskSequenceINTEL"))
declare void @__spirv_TaskSequenceReleaseINTEL(target("spirv.TaskSequenceINTEL"))
