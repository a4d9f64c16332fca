; WRITES: OpConstantFunctionPointerINTEL
; WRITES: OpFunctionPointerCallINTEL
; WRITES: ReferencedIndirectlyINTEL
; READS: "referenced-indirectly"
; READS: call spir_func i32 %
; READS: global ptr @twice
; WITHOUT: refused

@handler = addrspace(1) global ptr @twice

define i32 @twice(i32 %x) "referenced-indirectly" {
  %r = add i32 %x, %x
  ret i32 %r
}

define i32 @f(i32 %x) {
  %function = load ptr, ptr addrspace(1) @handler
  %r = call i32 %function(i32 %x)
  ret i32 %r
}
