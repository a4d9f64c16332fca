; Under the Shader capability the work-group's size could not be a variable, so this is expanded without a branch.
; RUN: llc %s -o - | declares Linkage Int8 Int64 Vector16
; RUN: %validate

define i64 @f() {
  %size = call i64 @_Z14get_local_sizej(i32 0)
  %r = call i64 @__spirv_BitReverse(i64 %size)
  ret i64 %r
}
declare i64 @_Z14get_local_sizej(i32)
declare i64 @__spirv_BitReverse(i64)
