// Each build takes the constants that were set before it.
// REQUIRES: layer-drivers
// RUN: %cc-with-opencl %s -o %t
// RUN: llc -filetype=obj %S/kernels.ir -o %t.spv
// RUN: through-layer %t %t.spv

#include "host.h"

int main(int argc, char **argv) {
  start();
  cl_program program = from_spirv(read_file(argv[1]));
  EXPECT(run_named(build(program, NULL), "sum.all") == 42);

  cl_int base = 1000;
  cl_long more = 24;
  cl_uchar negates = 2;
  OK(clSetProgramSpecializationConstant(program, 7, sizeof base, &base));
  EXPECT(run_named(program, "sum.all") == 42);
  EXPECT(run_named(build(program, NULL), "sum.all") == 1002);

  OK(clSetProgramSpecializationConstant(program, 8, sizeof negates, &negates));
  OK(clSetProgramSpecializationConstant(program, 9, sizeof more, &more));
  EXPECT(clSetProgramSpecializationConstant(program, 10, sizeof base, &base) == CL_INVALID_SPEC_ID);
  EXPECT(clSetProgramSpecializationConstant(program, 7, sizeof more, &more) == CL_INVALID_VALUE);
  EXPECT(clSetProgramSpecializationConstant(program, 7, sizeof base, NULL) == CL_INVALID_VALUE);
  EXPECT(run_named(build(program, NULL), "sum.all") == -1024);
}
