; RUN: %opt -passes=spirv-friendly-builtins %s | FileCheck %s
; RUN: %opt -passes=spirv-legalize,spirv-check -disable-output %s
; RUN: %validate

%pair = type { i32, i32 }

; CHECK: [[NAN:%.*]] = call spir_func <2 x i1> @_Z13__spirv_IsNan
; CHECK: sext <2 x i1> [[NAN]] to <2 x i8>
; CHECK: [[SUM:%.*]] = call spir_func %pair @_Z17__spirv_IAddCarryii(
; CHECK: store %pair [[SUM]], ptr %out
; CHECK: fcmp one
; CHECK: __spirv_GroupNonUniformShuffle{{.*}}(i32 3, float %x, i32 %n)
; CHECK: __spirv_ocl_vstoren{{.*}}(<2 x float> %v, i64 1, ptr %out)
define void @f(<2 x float> %v, i32 %n, ptr %out, float %x) {
  call <2 x i8> @_Z13__spirv_IsNanDv2_f(<2 x float> %v)
  call void @_Z17__spirv_IAddCarryjj(ptr sret(%pair) %out, i32 %n, i32 %n)
  call i1 @_Z21__spirv_LessOrGreaterff(float %x, float 1.0)
  call float @__spirv_GroupNonUniformBroadcast(i32 3, float %x, i32 %n)
  call void @__spirv_ocl_vstoren(<2 x float> %v, i32 1, ptr %out)
  ret void
}
declare float @__spirv_GroupNonUniformBroadcast(i32, float, i32)
declare void @__spirv_ocl_vstoren(<2 x float>, i32, ptr)
declare <2 x i8> @_Z13__spirv_IsNanDv2_f(<2 x float>)
declare void @_Z17__spirv_IAddCarryjj(ptr sret(%pair), i32, i32)
declare i1 @_Z21__spirv_LessOrGreaterff(float, float)
