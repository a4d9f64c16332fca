; WRITES: OpFreezeKHR
; WRITES: ArithmeticPoisonKHR
; READS: freeze i32
; WITHOUT: lowered

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %perhaps = shl i32 1, %x
  %some = freeze i32 %perhaps
  store i32 %some, ptr addrspace(1) %out
  ret void
}
