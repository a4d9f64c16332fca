// A driver that takes SPIR-V answers as it does without the layer, and runs what OpenCL C cannot express.
// REQUIRES: layer-drivers
// RUN: %cc-with-opencl %s -o %t
// RUN: spirv-as --target-env spv1.0 %S/recursion.spvasm -o %t.spv
// RUN: %root/scripts/with-tools %t %t.spv > %t.without
// RUN: env OPENCL_LAYERS=%layer %root/scripts/with-tools %t %t.spv | diff %t.without -

#include "host.h"

int main(int argc, char **argv) {
  start();
  puts(TEXT(clGetPlatformInfo, platform, CL_PLATFORM_EXTENSIONS));
  puts(TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS));
  puts(TEXT(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION));
  File *file = read_file(argv[1]);
  EXPECT(run_named(build(from_spirv(file), NULL), "total") == 10);
  cl_program (*create)(cl_context, const void *, size_t, cl_int *) = clGetExtensionFunctionAddress("clCreateProgramWithILKHR");
  EXPECT(!create || run_named(build(create(context, file->bytes, file->size, NULL), NULL), "total") == 10);
}
