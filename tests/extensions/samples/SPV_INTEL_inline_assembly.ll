; WRITES: OpAsmTargetINTEL
; WRITES: "add $0, $1, \"$2\"" "=r,r,*m"
; WRITES: SideEffectsINTEL
; WRITES: OpAsmCallINTEL
; READS: asm sideeffect "add $0, $1, \22$2\22", "=r,r,*m"(i32 %x, ptr elementtype(i64)
; WITHOUT: refused

define i32 @f(i32 %x, ptr %p) {
  %r = call i32 asm sideeffect "add $0, $1, \22$2\22", "=r,r,*m"(i32 %x, ptr elementtype(i64) %p)
  ret i32 %r
}
