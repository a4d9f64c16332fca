// Bad modules and bad calls get OpenCL's statuses, and the log says what is wrong and where.
// REQUIRES: layer-drivers
// RUN: %cc-with-opencl %s -o %t
// RUN: llc -filetype=obj %S/kernels.ir -o %t.spv
// RUN: spirv-as --target-env spv1.0 %S/recursion.spvasm -o %t.recursion.spv
// RUN: through-layer %t %t.spv %t.recursion.spv

#include "host.h"

static void count_call(cl_program program, void *calls) { *(int *)calls += STATUS(program) == CL_BUILD_ERROR; }

int main(int argc, char **argv) {
  start();
  File *good = read_file(argv[1]);
  cl_int status;
  EXPECT(!clCreateProgramWithIL(context, NULL, 100, &status) && status == CL_INVALID_VALUE);
  EXPECT(!clCreateProgramWithIL(context, good->bytes, 0, &status) && status == CL_INVALID_VALUE);
  EXPECT(!clCreateProgramWithIL(context, good->bytes + 4, good->size - 4, &status) && status == CL_INVALID_VALUE);
  EXPECT(!clCreateProgramWithIL(NULL, good->bytes, good->size, &status) && status == CL_INVALID_CONTEXT);

  cl_program recursive = from_spirv(read_file(argv[2]));
  int calls = 0;
  EXPECT(clBuildProgram(recursive, 0, NULL, NULL, count_call, &calls) == CL_BUILD_PROGRAM_FAILURE && calls == 1);
  const char *log = LOG(recursive);
  EXPECT(strstr(log, "spirvpasses: error: OpenCL C cannot express recursion") && strstr(log, "at word "));
  EXPECT(!clCreateKernel(recursive, "total", &status) && status == CL_INVALID_PROGRAM_EXECUTABLE);
  EXPECT(clCompileProgram(recursive, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL) == CL_COMPILE_PROGRAM_FAILURE);

  cl_program program = from_spirv(good);
  cl_device_id foreign = (cl_device_id)platform;
  EXPECT(clBuildProgram(program, 1, NULL, NULL, NULL, NULL) == CL_INVALID_VALUE);
  EXPECT(clBuildProgram(program, 0, NULL, NULL, NULL, &calls) == CL_INVALID_VALUE);
  EXPECT(clBuildProgram(program, 1, &foreign, NULL, NULL, NULL) == CL_INVALID_DEVICE);
  EXPECT(clGetProgramBuildInfo(program, foreign, CL_PROGRAM_BUILD_LOG, 0, NULL, NULL) == CL_INVALID_DEVICE);
  EXPECT(STATUS(program) == CL_BUILD_NONE);

  // The driver's own refusal is in the log too, and the program can be built afterwards.
  EXPECT(clBuildProgram(program, 0, NULL, "-cl-no-such-option", NULL, NULL) != CL_SUCCESS);
  EXPECT(STATUS(program) == CL_BUILD_ERROR && strstr(LOG(program), "the driver refuses this module as OpenCL C"));
  EXPECT(run_named(build(program, NULL), "five") == 5 && !strstr(LOG(program), "refuses"));

  // An instruction of no length is wrong wherever it stands.
  for (size_t at = 20; at < good->size;) {
    unsigned *word = (unsigned *)(good->bytes + at), intact = *word;
    *word &= 0xffff;
    cl_program damaged = from_spirv(good);
    char place[32];
    snprintf(place, sizeof place, "at word %zu", at / 4);
    EXPECT(clBuildProgram(damaged, 0, NULL, NULL, NULL, NULL) == CL_BUILD_PROGRAM_FAILURE && strstr(LOG(damaged), place));
    OK(clReleaseProgram(damaged));
    *word = intact;
    at += 4 * (intact >> 16);
  }
}
