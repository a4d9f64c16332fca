; A new sampled image can go only into an image instruction, and one that was passed in has no parts to choose.
; RUN: sed 's/SAMPLED/target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0)/g' %s | not llc 2>&1 | FileCheck %s
; CHECK: error: {{.*}}the result of __spirv_SampledImage goes where its image and its sampler cannot follow
; CHECK: help: {{.*}}keep the image and the sampler apart until they are read

define <4 x float> @f(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, SAMPLED %other, i1 %c) {
  %new = call SAMPLED @__spirv_SampledImage(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler)
  %chosen = select i1 %c, SAMPLED %new, SAMPLED %other
  %texel = call <4 x float> @__spirv_ImageSampleExplicitLod_Rfloat4(SAMPLED %chosen, float 0.0, i32 2, float 0.0)
  ret <4 x float> %texel
}

declare SAMPLED @__spirv_SampledImage(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"))
declare <4 x float> @__spirv_ImageSampleExplicitLod_Rfloat4(SAMPLED, float, i32, float)
