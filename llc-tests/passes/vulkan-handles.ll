; RUN: %opt -passes=spirv-vulkan-handles %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: llc -filetype=obj %s -o - | spirv-val --target-env vulkan1.3 -

target triple = "spirv64-unknown-vulkan1.3"

%image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)

declare <4 x float> @_Z25__spirv_ImageRead_Rfloat4PU3AS133__spirv_Image__void_1_0_0_0_0_0_0Dv2_i(%image, <2 x i32>)

; CHECK-LABEL: @k(
; CHECK: call spir_func <4 x float> @spirv.vulkan.image{{.*}}(i32 95, i32 1,
define spir_kernel void @k(ptr addrspace(1) %out, %image %in) {
  %texel = call <4 x float> @_Z25__spirv_ImageRead_Rfloat4PU3AS133__spirv_Image__void_1_0_0_0_0_0_0Dv2_i(%image %in, <2 x i32> zeroinitializer)
  store <4 x float> %texel, ptr addrspace(1) %out
  ret void
}
