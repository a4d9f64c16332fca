// A device says that it takes SPIR-V, and takes it through the core function and the extension's.
// REQUIRES: layer-drivers
// RUN: %cc-with-opencl %s -o %t
// RUN: llc -filetype=obj %S/kernels.ir -o %t.spv
// RUN: through-layer %t %t.spv

#include "host.h"

static size_t count_named(cl_device_info question, const char *name) {
  cl_name_version all[256];
  size_t size, count = 0;
  OK(clGetDeviceInfo(device, question, sizeof all, all, &size));
  for (size_t index = 0; index < size / sizeof *all; index++) count += is(all[index].name, name);
  return count;
}

int main(int argc, char **argv) {
  start();
  const char *extensions = TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  const char *first = strstr(extensions, "cl_khr_il_program");
  EXPECT(first && !strstr(first + 1, "cl_khr_il_program") && strstr(extensions, "cl_khr_byte_addressable_store"));
  EXPECT(strstr(TEXT(clGetPlatformInfo, platform, CL_PLATFORM_EXTENSIONS), "cl_khr_il_program"));
  EXPECT(is(TEXT(clGetDeviceInfo, device, CL_DEVICE_IL_VERSION),
            "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4 SPIR-V_1.5 SPIR-V_1.6"));
  EXPECT(count_named(CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_khr_il_program") == 1);
  EXPECT(count_named(CL_DEVICE_ILS_WITH_VERSION, "SPIR-V") == 7);
  char small[4];
  EXPECT(clGetDeviceInfo(device, CL_DEVICE_IL_VERSION, sizeof small, small, NULL) == CL_INVALID_VALUE);
  EXPECT(clGetDeviceInfo(NULL, CL_DEVICE_IL_VERSION, 0, NULL, NULL) == CL_INVALID_DEVICE);

  File *file = read_file(argv[1]);
  EXPECT(run_named(build(from_spirv(file), NULL), "five") == 5);
  cl_program (*create)(cl_context, const void *, size_t, cl_int *) =
      clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
  EXPECT(create && run_named(build(create(context, file->bytes, file->size, NULL), NULL), "five") == 5);
  EXPECT(!clGetExtensionFunctionAddressForPlatform(platform, "clNothing"));

  for (size_t at = 0; at < file->size; at += 4) {
    unsigned *word = (unsigned *)(file->bytes + at);
    *word = __builtin_bswap32(*word);
  }
  EXPECT(run_named(build(from_spirv(file), NULL), "five") == 5);

  // A program from source is the driver's own.
  const char *source = "kernel void nine(global int *out) { *out = NINE; }";
  cl_program own = build(clCreateProgramWithSource(context, 1, &source, NULL, NULL), "-DNINE=9");
  EXPECT(run_named(own, "nine") == 9 && is(TEXT(clGetProgramInfo, own, CL_PROGRAM_SOURCE), source));
  size_t size = 1;
  EXPECT(clGetProgramInfo(own, CL_PROGRAM_IL, 0, NULL, &size) == CL_SUCCESS && size == 0);
  EXPECT(clSetProgramSpecializationConstant(own, 7, sizeof size, &size) == CL_INVALID_PROGRAM);
}
