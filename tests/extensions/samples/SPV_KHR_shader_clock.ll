; WRITES: OpReadClockKHR
; READS: __spirv_ReadClockKHR_Rulong
; WITHOUT: refused

define i64 @f() {
  %r = call i64 @_Z17clock_read_devicev()
  ret i64 %r
}

declare i64 @_Z17clock_read_devicev()
