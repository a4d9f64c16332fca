// RUN: %clang -cl-std=CL2.0 -O1 %s | llc -o %t.s
// RUN: FileCheck %s < %t.s
// RUN: declares Linkage ImageBasic ImageMipmap < %t.s

// CHECK: OpImageWrite {{.*}} Lod
void put(write_only image2d_t image, int2 at, int level, float4 texel) { write_imagef(image, at, level, texel); }
