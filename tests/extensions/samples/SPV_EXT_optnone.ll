; WRITES: OptNoneEXT
; READS: optnone
; WITHOUT: dropped

define spir_func void @f() noinline optnone {
  ret void
}
