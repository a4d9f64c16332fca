; WRITES: printf
; READS: __spirv_ocl_printf
; WITHOUT: refused

define i32 @f(ptr addrspace(1) %format) {
  %r = call i32 (ptr addrspace(1), ...) @printf(ptr addrspace(1) %format)
  ret i32 %r
}

declare i32 @printf(ptr addrspace(1), ...)
