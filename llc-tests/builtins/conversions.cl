// RUN: %clang -O1 %s | llc | FileCheck %s
// RUN: %clang -O0 %s | llc -filetype=obj | spirv-val -

// CHECK: OpDecorate %[[#ROUNDED:]] SaturatedConversion
// CHECK-NEXT: OpDecorate %[[#ROUNDED]] FPRoundingMode RTP
// CHECK-NOT: OpDecorate %[[#]] {{Saturated|FPRounding}}

// CHECK: %[[#ROUNDED]] = OpConvertFToU
uchar4 rounded(float4 x) { return convert_uchar4_sat_rtp(x); }
// CHECK: OpSatConvertSToU
uint across(int x) { return convert_uint_sat(x); }
// Nothing can be lost here, so nothing is decorated.
// CHECK: OpUConvert
long widened(uint x) { return convert_long_sat_rtz(x); }
