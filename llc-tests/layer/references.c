// A program lives as long as the host or a kernel holds it, and nothing of it holds the context afterwards.
// REQUIRES: layer-drivers
// RUN: %cc-with-opencl %s -o %t
// RUN: llc -filetype=obj %S/kernels.ir -o %t.spv
// RUN: through-layer %t %t.spv

#include "host.h"

#define CONTEXT_COUNT VALUE(cl_uint, clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT)
#define PROGRAM_COUNT VALUE(cl_uint, clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT)
#define KERNEL_COUNT VALUE(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT)

int main(int argc, char **argv) {
  start();
  File *file = read_file(argv[1]);
  cl_uint before = CONTEXT_COUNT;
  cl_program program = build(build(from_spirv(file), NULL), NULL);
  EXPECT(PROGRAM_COUNT == 1);
  OK(clRetainProgram(program));
  EXPECT(PROGRAM_COUNT == 2);
  OK(clReleaseProgram(program));

  cl_kernel kernel = kernel_of(program, "sum.all");
  EXPECT(!clCreateKernel(program, "absent", NULL) && PROGRAM_COUNT == 2 && KERNEL_COUNT == 1);
  EXPECT(clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == CL_INVALID_OPERATION);
  OK(clRetainKernel(kernel));
  EXPECT(KERNEL_COUNT == 2);
  OK(clReleaseKernel(kernel));

  // Only the kernel holds the program, and the host can get it back from there.
  OK(clReleaseProgram(program));
  EXPECT(VALUE(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM) == program && PROGRAM_COUNT == 1);
  OK(clRetainProgram(program));
  if (!strstr(TEXT(clGetDeviceInfo, device, CL_DEVICE_VERSION), "OpenCL 1.")) {
    cl_kernel clone = clCloneKernel(kernel, NULL);
    EXPECT(is(TEXT(clGetKernelInfo, clone, CL_KERNEL_FUNCTION_NAME), "sum.all") && PROGRAM_COUNT == 3);
    OK(clReleaseKernel(clone));
  }
  OK(clReleaseKernel(kernel));
  EXPECT(PROGRAM_COUNT == 1);
  kernel = kernel_of(build(program, NULL), "five");
  OK(clReleaseProgram(program));
  OK(clReleaseKernel(kernel));
  EXPECT(CONTEXT_COUNT == before);

  // The host has released all but the kernel when that runs.
  program = build(from_spirv(file), NULL);
  kernel = kernel_of(program, "sum.all");
  OK(clReleaseProgram(program));
  EXPECT(run(kernel) == 42);
}
