; WRITES: MaxWorkgroupSizeINTEL 8 4 1
; READS: !max_work_group_size
; WITHOUT: dropped

define spir_kernel void @k() !max_work_group_size !{i32 8, i32 4} {
  ret void
}
