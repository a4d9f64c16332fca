/* Usage: launch MODULE KERNEL...    Runs each kernel on the first device, and prints what its work-items leave. */

#define CL_TARGET_OPENCL_VERSION 300
#include "cpp/shape.h"
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static char module[1 << 26], build_log[1 << 16];

static void check(cl_int status, const char *step) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "%s fails with status %d\n%s\n", step, status, build_log);
  exit(1);
}

int main(int argc, char **argv) {
  FILE *file = fopen(argv[1], "rb");
  check(file ? CL_SUCCESS : CL_INVALID_VALUE, "reading the module");
  size_t size = fread(module, 1, sizeof module, file), items = ITEMS, group = GROUP;

  cl_platform_id platform;
  cl_device_id device;
  cl_int status;
  check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithIL(context, module, size, &status);
  check(status, "creating the program");
  // Without this option Intel's driver has no atomics on generic pointers.
  status = clBuildProgram(program, 1, &device, "-cl-std=CL3.0", NULL, NULL);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof build_log, build_log, NULL);
  check(status, "the build");

  cl_uint input[ITEMS];
  for (int id = 0; id < ITEMS; id++) input[id] = INPUT(id);
  for (char **name = argv + 2; *name; name++) {
    cl_ulong output[ITEMS] = {0};
    cl_mem buffers[] = {clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof input, input, NULL),
                        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof output, output, NULL)};
    cl_kernel kernel = clCreateKernel(program, *name, &status);
    check(status, *name);
    for (int index = 0; index < 2; index++) check(clSetKernelArg(kernel, index, sizeof *buffers, &buffers[index]), *name);
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL), *name);
    check(clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, sizeof output, output, 0, NULL, NULL), *name);
    for (int id = 0; id < ITEMS; id++) printf("%s %d %lu\n", *name, id, output[id]);
  }
}
