; Each OpSampledImage stands before its user, and none is left over.
; RUN: llc %s -o - | FileCheck %s --implicit-check-not=OpSampledImage
; RUN: %validate

; CHECK: [[HERE:%[0-9]+]] = OpSampledImage
; CHECK-NEXT: OpImageSampleExplicitLod %{{[0-9]+}} [[HERE]] {{.*}}ZeroExtend
; CHECK: OpLabel
; CHECK-NEXT: [[THERE:%[0-9]+]] = OpSampledImage
; CHECK-NEXT: OpImageSampleExplicitLod %{{[0-9]+}} [[THERE]]
define void @f(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, i1 %goes_on) {
  %here = call target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0) @__spirv_SampledImage(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler)
  %there = call target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0) @__spirv_SampledImage(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler)
  %a = call <4 x i32> @__spirv_ImageSampleExplicitLod_Ruint4(target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0) %here, float 0.0, i32 2, float 0.0)
  br i1 %goes_on, label %later, label %end
later:
  %b = call <4 x float> @__spirv_ImageSampleExplicitLod_Rfloat4(target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0) %there, float 0.0, i32 2, float 0.0)
  br label %end
end:
  ret void
}

declare target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0) @__spirv_SampledImage(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"))
declare <4 x i32> @__spirv_ImageSampleExplicitLod_Ruint4(target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0), float, i32, float)
declare <4 x float> @__spirv_ImageSampleExplicitLod_Rfloat4(target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0), float, i32, float)
