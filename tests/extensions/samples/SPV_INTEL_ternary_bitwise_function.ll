; WRITES: OpBitwiseFunctionINTEL
; READS: __spirv_BitwiseFunctionINTEL
; WITHOUT: lowered

define i32 @f(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @__spirv_BitwiseFunctionINTEL(i32 %a, i32 %b, i32 %c, i32 202)
  ret i32 %r
}

declare i32 @__spirv_BitwiseFunctionINTEL(i32, i32, i32, i32)
