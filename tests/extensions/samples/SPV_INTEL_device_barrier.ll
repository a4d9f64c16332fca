; WRITES: DeviceBarrierINTEL
; WRITES: OpControlBarrier
; READS: __spirv_ControlBarrieriii(i32 1,
; WITHOUT: lowered
; UNVALIDATED: spirv-val does not know the capability

define void @f() {
  call void @__spirv_ControlBarrier(i32 1, i32 1, i32 520)
  ret void
}

declare void @__spirv_ControlBarrier(i32, i32, i32)
