// RUN: %clang -O1 %s > %t.bc
// RUN: llc %t.bc -o - | FileCheck %s
// RUN: llc %t.bc -o - | declares Linkage Int64 ImageBasic LiteralSampler Sampled1D SampledBuffer
// RUN: llc -filetype=obj %t.bc -o - | spirv-val -
// RUN: llc -mtriple=spirv64v1.0 -filetype=obj %t.bc -o - | spirv-val --target-env opencl1.2 -

// CHECK: OpConstantSampler %[[#]] Repeat 1 Linear
const sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

// CHECK: OpSampledImage
// CHECK: OpImageSampleExplicitLod {{.*}} Lod
float4 sample(read_only image3d_t image, float4 at) { return read_imagef(image, smooth, at); }

// CHECK: OpImageRead {{.*}} ZeroExtend
uint4 fetch(read_only image1d_buffer_t image, int at) { return read_imageui(image, at); }

// CHECK: OpImageWrite {{.*}} SignExtend
void put(write_only image1d_array_t image, int2 at, int4 texel) { write_imagei(image, at, texel); }

// CHECK: OpImageQuerySizeLod
// CHECK: OpCompositeExtract {{.*}} 2
size_t layers(read_only image2d_array_t image) { return get_image_array_size(image); }

// CHECK: OpImageQuerySize %
int length_of(read_only image1d_buffer_t image) { return get_image_width(image); }
