; WRITES: "f" WeakAMD
; WRITES: "count" WeakAMD
; READS: define weak
; READS: @count = weak
; WITHOUT: lowered

@count = weak addrspace(1) global i32 1

define weak void @f() {
  ret void
}
