; WRITES: OpGroupIMulKHR
; READS: __spirv_GroupIMulKHR
; WITHOUT: refused

define i32 @f(i32 %x) {
  %r = call i32 @_Z21work_group_reduce_muli(i32 %x)
  ret i32 %r
}

declare i32 @_Z21work_group_reduce_muli(i32)
