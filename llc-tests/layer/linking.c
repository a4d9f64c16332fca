// Modules are compiled apart, and linked with each other and with OpenCL C.
// REQUIRES: layer-drivers
// RUN: %cc-with-opencl %s -o %t
// RUN: llc -filetype=obj %S/caller.ir -o %t.caller.spv
// RUN: llc -filetype=obj %S/callee.ir -o %t.callee.spv
// RUN: through-layer %t %t.caller.spv %t.callee.spv

#include "host.h"

static cl_program compile(cl_program program) {
  OK(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
  EXPECT(VALUE(cl_program_binary_type, clGetProgramBuildInfo, program, device, CL_PROGRAM_BINARY_TYPE) ==
         CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  return program;
}

static void keep(cl_program program, void *place) { *(cl_program *)place = program; }

static cl_program link_two(cl_program first, cl_program second, const char *options) {
  cl_int status = 1;
  cl_program seen = NULL;
  cl_program linked = clLinkProgram(context, 0, NULL, options, 2, (cl_program[]){first, second}, keep, &seen, &status);
  EXPECT(linked && linked == seen && status == CL_SUCCESS);
  return linked;
}

int main(int argc, char **argv) {
  start();
  const char *source = "int add_one(int x) { return x + 1; } kernel void own(global int *out) { *out = 8; }";
  cl_program in_c = compile(clCreateProgramWithSource(context, 1, &source, NULL, NULL));
  cl_program caller = from_spirv(read_file(argv[1])), callee = from_spirv(read_file(argv[2]));
  cl_int status;
  EXPECT(!clLinkProgram(context, 0, NULL, NULL, 1, &caller, NULL, NULL, &status) && status == CL_INVALID_OPERATION);

  cl_program library = link_two(compile(caller), in_c, "-create-library");
  OK(clReleaseProgram(caller));
  cl_program linked = link_two(library, compile(callee), NULL);
  EXPECT(run_named(linked, "call.both") == 15 && run_named(linked, "own") == 8);
  EXPECT(strstr(TEXT(clGetProgramInfo, linked, CL_PROGRAM_KERNEL_NAMES), "call.both"));
  EXPECT(STATUS(linked) == CL_BUILD_SUCCESS);

  cl_int factor = 10;
  OK(clSetProgramSpecializationConstant(callee, 1, sizeof factor, &factor));
  EXPECT(run_named(link_two(library, compile(callee), NULL), "call.both") == 50);
  EXPECT(clSetProgramSpecializationConstant(linked, 1, sizeof factor, &factor) == CL_INVALID_PROGRAM);
}
