; out[i] = i * i, in 24 bits: a width that SPIR-V does not have.
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @squares(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %narrow = trunc i64 %id to i24
  %square = mul i24 %narrow, %narrow
  %wide = zext i24 %square to i32
  %place = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %wide, ptr addrspace(1) %place
  ret void
}
