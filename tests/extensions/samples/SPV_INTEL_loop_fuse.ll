; WRITES: FuseLoopsInFunctionALTERA 2 1
; READS: !loop_fuse
; WITHOUT: dropped
; UNVALIDATED: spirv-val's grammar lacks the decoration's two operands

define spir_func void @f() !loop_fuse !{i32 2, i32 1} {
  ret void
}
