; WRITES: BuiltIn SubDeviceIDINTEL
; READS: __spirv_BuiltInSubDeviceIDINTEL
; WITHOUT: refused
; UNVALIDATED: spirv-val does not know the capability

define i32 @f() {
  %r = call i32 @__spirv_BuiltInSubDeviceIDINTEL()
  ret i32 %r
}

declare i32 @__spirv_BuiltInSubDeviceIDINTEL()
