; WRITES: OpControlBarrierArriveINTEL
; WRITES: OpControlBarrierWaitINTEL
; READS: __spirv_ControlBarrierArriveINTELiii(i32 2, i32 2, i32 260)
; READS: __spirv_ControlBarrierWaitINTELiii(i32 2, i32 2, i32 258)
; WITHOUT: lowered

define void @f() {
  call void @_Z31intel_work_group_barrier_arrivej(i32 1)
  call void @_Z29intel_work_group_barrier_waitj(i32 1)
  ret void
}

declare void @_Z31intel_work_group_barrier_arrivej(i32)
declare void @_Z29intel_work_group_barrier_waitj(i32)
