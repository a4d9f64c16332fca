// Threads build programs of their own, and make kernels of one that they share. Oclgrind does not allow that.
// REQUIRES: layer-drivers
// RUN: %cc-with-opencl %s -o %t
// RUN: llc -filetype=obj %S/kernels.ir -o %t.spv
// RUN: through-layer --forced %t %t.spv

#include "host.h"
#include <pthread.h>
#include <stdint.h>

enum { THREADS = 4, ROUNDS = 500 };

static File *file;
static cl_program shared;

static void *work(void *number) {
  cl_int base = (intptr_t)number;
  cl_program own = from_spirv(file);
  OK(clSetProgramSpecializationConstant(own, 7, sizeof base, &base));
  EXPECT(run_named(build(own, NULL), "sum.all") == base + 2);
  OK(clReleaseProgram(own));
  for (int round = 0; round < ROUNDS; round++) {
    OK(clRetainProgram(shared));
    cl_kernel kernel = kernel_of(shared, "sum.all");
    // A new program often gets the address of one that another thread has just released.
    cl_program passing = from_spirv(file);
    EXPECT(STATUS(passing) == CL_BUILD_NONE && VALUE(cl_uint, clGetProgramInfo, passing, CL_PROGRAM_REFERENCE_COUNT) == 1);
    OK(clReleaseProgram(passing));
    EXPECT(VALUE(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM) == shared);
    OK(clReleaseProgram(shared));
    OK(clReleaseKernel(kernel));
  }
  return NULL;
}

int main(int argc, char **argv) {
  start();
  file = read_file(argv[1]);
  shared = build(from_spirv(file), NULL);
  pthread_t threads[THREADS];
  for (intptr_t number = 0; number < THREADS; number++) EXPECT(!pthread_create(&threads[number], NULL, work, (void *)number));
  for (int number = 0; number < THREADS; number++) EXPECT(!pthread_join(threads[number], NULL));
  EXPECT(VALUE(cl_uint, clGetProgramInfo, shared, CL_PROGRAM_REFERENCE_COUNT) == 1);
  EXPECT(run_named(build(shared, NULL), "sum.all") == 42);
}
