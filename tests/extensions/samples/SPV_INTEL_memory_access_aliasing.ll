; WRITES: NoAliasINTELMask
; READS: !noalias
; WITHOUT: dropped

define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %x = load i32, ptr addrspace(1) %p, !alias.scope !0
  store i32 %x, ptr addrspace(1) %q, !noalias !0
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
