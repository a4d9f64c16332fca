/* Compiles LLVM IR in memory, and runs its kernel `squares` on the first OpenCL device.
 *
 *   cc run.c $(pkg-config --cflags --libs spirvpasses OpenCL) -o run
 *   ./run squares.ll
 */

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS /* With the layer, it runs on drivers of OpenCL 1.2 too. */
#include <CL/cl.h>
#include <spirvpasses.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 8 };

static void check(cl_int status, const char *step) {
  if (status != CL_SUCCESS) {
    fprintf(stderr, "%s failed with status %d\n", step, status);
    exit(1);
  }
}

static spirvpasses_result *compile(const char *path) {
  static char ir[1 << 20];
  FILE *file = fopen(path, "rb");
  if (!file) {
    perror(path);
    exit(1);
  }
  size_t size = fread(ir, 1, sizeof ir, file);
  fclose(file);

  spirvpasses_options *options = spirvpasses_options_new();
  spirvpasses_options_set(options, "spirv-max-version", "1.2");
  spirvpasses_result *spirv = spirvpasses_compile(ir, size, options);
  spirvpasses_options_free(options);

  fputs(spirvpasses_result_text(spirv, SPIRVPASSES_LOG, 0), stderr);
  if (spirvpasses_result_status(spirv) != SPIRVPASSES_OK)
    exit(1);
  return spirv;
}

int main(int count, char **arguments) {
  if (count != 2) {
    fputs("usage: run squares.ll\n", stderr);
    return 1;
  }
  cl_platform_id platform;
  cl_device_id device;
  cl_int status;
  check(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "clCreateContext");

  spirvpasses_result *spirv = compile(arguments[1]);
  cl_program program =
      clCreateProgramWithIL(context, spirvpasses_result_data(spirv), spirvpasses_result_size(spirv), &status);
  spirvpasses_result_free(spirv);
  check(status, "clCreateProgramWithIL");
  check(clBuildProgram(program, 1, &device, NULL, NULL, NULL), "clBuildProgram");
  cl_kernel kernel = clCreateKernel(program, "squares", &status);
  check(status, "clCreateKernel");

  cl_uint values[ITEMS];
  const size_t items = ITEMS;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof values, NULL, &status);
  check(status, "clCreateBuffer");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status, "clCreateCommandQueue");
  check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "clSetKernelArg");
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL), "clEnqueueNDRangeKernel");
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL), "clEnqueueReadBuffer");
  for (size_t i = 0; i < items; ++i)
    printf("%u%c", values[i], i + 1 < items ? ' ' : '\n');

  clReleaseCommandQueue(queue);
  clReleaseMemObject(buffer);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseContext(context);
  return 0;
}
