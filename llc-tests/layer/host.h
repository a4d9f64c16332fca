/* What the tests of the layer share: the first device, and short ways to call OpenCL. */

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(claim) ((claim) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #claim), exit(1)))
#define OK(call) EXPECT((call) == CL_SUCCESS)

/* The answer to a query, which must have the size of its type. */
#define VALUE(type, query, ...) \
  ({ type value_; size_t size_; OK(query(__VA_ARGS__, sizeof value_, &value_, &size_)); EXPECT(size_ == sizeof value_); value_; })
/* An answer that is a string. It is never freed. */
#define TEXT(query, ...) \
  ({ size_t size_; OK(query(__VA_ARGS__, 0, NULL, &size_)); char *text_ = calloc(size_ + 1, 1); \
     OK(query(__VA_ARGS__, size_, text_, NULL)); text_; })
#define LOG(program) TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG)
#define STATUS(program) VALUE(cl_build_status, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS)

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;

static inline bool is(const char *text, const char *expected) { return !strcmp(text, expected); }

static inline void start(void) {
  OK(clGetPlatformIDs(1, &platform, NULL));
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  EXPECT(context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
}

typedef struct {
  size_t size;
  unsigned char bytes[1 << 16];
} File;

static inline File *read_file(const char *path) {
  File *file = malloc(sizeof *file);
  FILE *stream = fopen(path, "rb");
  EXPECT(file && stream);
  file->size = fread(file->bytes, 1, sizeof file->bytes, stream);
  EXPECT(feof(stream));
  fclose(stream);
  return file;
}

static inline cl_program from_spirv(const File *file) {
  cl_int status = 1;
  cl_program program = clCreateProgramWithIL(context, file->bytes, file->size, &status);
  EXPECT(program && status == CL_SUCCESS);
  return program;
}

static inline cl_program build(cl_program program, const char *options) {
  if (clBuildProgram(program, 0, NULL, options, NULL, NULL) != CL_SUCCESS) {
    fprintf(stderr, "the build fails:\n%s\n", LOG(program));
    exit(1);
  }
  return program;
}

static inline cl_kernel kernel_of(cl_program program, const char *name) {
  cl_int status = 1;
  cl_kernel kernel = clCreateKernel(program, name, &status);
  EXPECT(kernel && status == CL_SUCCESS);
  return kernel;
}

/* What one work-item stores through the kernel's only parameter. */
static inline cl_int run(cl_kernel kernel) {
  cl_int result = 0;
  size_t one = 1;
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof result, NULL, NULL);
  OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL));
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL));
  OK(clReleaseMemObject(buffer));
  OK(clReleaseCommandQueue(queue));
  return result;
}

static inline cl_int run_named(cl_program program, const char *name) {
  cl_kernel kernel = kernel_of(program, name);
  cl_int result = run(kernel);
  OK(clReleaseKernel(kernel));
  return result;
}
