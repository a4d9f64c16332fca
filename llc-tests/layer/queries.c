// A program and its kernels answer as the module has them, also when the program is made again from its binary.
// REQUIRES: layer-drivers
// RUN: %cc-with-opencl %s -o %t
// RUN: llc -filetype=obj %S/kernels.ir -o %t.spv
// RUN: through-layer %t %t.spv

#include "host.h"

static void check_kernels(cl_program program) {
  const char *names = TEXT(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
  EXPECT(is(names, "sum.all;five") || is(names, "five;sum.all"));
  EXPECT(VALUE(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS) == 2);

  cl_kernel kernels[2];
  cl_uint count = 0;
  EXPECT(clCreateKernelsInProgram(program, 0, NULL, &count) == CL_SUCCESS && count == 2);
  EXPECT(clCreateKernelsInProgram(program, 1, kernels, NULL) == CL_INVALID_VALUE);
  OK(clCreateKernelsInProgram(program, 2, kernels, NULL));
  for (int index = 0; index < 2; index++) {
    cl_kernel kernel = kernels[index];
    const char *name = TEXT(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
    bool is_five = is(name, "five");
    EXPECT(is_five || is(name, "sum.all"));
    EXPECT(run(kernel) == (is_five ? 5 : 42));
    EXPECT(VALUE(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM) == program);
    EXPECT(VALUE(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS) == 1);
    EXPECT(is(TEXT(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_NAME), is_five ? "out" : "result"));
    EXPECT(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, 0, NULL, &(size_t){0}) != CL_SUCCESS);
    OK(clReleaseKernel(kernel));
  }

  cl_int status;
  EXPECT(!clCreateKernel(program, "absent", &status) && status == CL_INVALID_KERNEL_NAME);
  EXPECT(!clCreateKernel(program, NULL, &status) && status == CL_INVALID_VALUE);
}

static void count_call(cl_program program, void *calls) { *(int *)calls += STATUS(program) == CL_BUILD_SUCCESS; }

int main(int argc, char **argv) {
  start();
  File *file = read_file(argv[1]), copy;
  cl_program program = from_spirv(file);
  OK(clGetProgramInfo(program, CL_PROGRAM_IL, sizeof copy.bytes, copy.bytes, &copy.size));
  EXPECT(copy.size == file->size && !memcmp(copy.bytes, file->bytes, file->size));
  EXPECT(is(TEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE), ""));
  EXPECT(VALUE(cl_context, clGetProgramInfo, program, CL_PROGRAM_CONTEXT) == context);
  EXPECT(VALUE(cl_device_id, clGetProgramInfo, program, CL_PROGRAM_DEVICES) == device);
  EXPECT(STATUS(program) == CL_BUILD_NONE && is(LOG(program), ""));
  EXPECT(VALUE(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES) == 0);
  EXPECT(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &copy.size) == CL_INVALID_PROGRAM_EXECUTABLE);

  // What is about source must not reach the translation.
  const char *options = "-cl-std=CL1.1 -Werror -Dkernel=1 -D \"uint=a b\" -I /nowhere -cl-kernel-arg-info";
  int calls = 0;
  OK(clBuildProgram(program, 1, &device, options, count_call, &calls));
  EXPECT(calls == 1 && is(TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS), options));
  EXPECT(VALUE(cl_program_binary_type, clGetProgramBuildInfo, program, device, CL_PROGRAM_BINARY_TYPE) ==
         CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  check_kernels(program);

  // The log has the kernel's new name, which is not one of the program's.
  char renamed[64];
  const char *warning = strstr(LOG(program), "it is renamed to ");
  EXPECT(warning && sscanf(warning, "it is renamed to %63s", renamed) == 1 && !clCreateKernel(program, renamed, NULL));

  size_t size = VALUE(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  const unsigned char *binary = malloc(size);
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  check_kernels(build(clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL), NULL));
}
