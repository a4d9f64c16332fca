; WRITES: OpGroupNonUniformRotateKHR
; READS: __spirv_GroupNonUniformRotateKHR
; WITHOUT: refused

define i32 @f(i32 %x, i32 %by) {
  %r = call i32 @_Z16sub_group_rotateii(i32 %x, i32 %by)
  ret i32 %r
}

declare i32 @_Z16sub_group_rotateii(i32, i32)
