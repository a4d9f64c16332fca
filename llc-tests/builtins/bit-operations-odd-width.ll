; RUN: llc --spirv-emulate=SPV_KHR_bit_instructions --print-after=spirv-opencl-builtins -filetype=null %s 2>&1 | FileCheck %s

; Bits 4 to 11 of 0xABCDEF, in an integer whose width is no power of two.
; CHECK: ret i24 222
define i24 @f() {
  %r = call i24 @_Z25bitfield_extract_unsignedDU24_jj(i24 u0xABCDEF, i32 4, i32 8)
  ret i24 %r
}

declare i24 @_Z25bitfield_extract_unsignedDU24_jj(i24, i32, i32)
