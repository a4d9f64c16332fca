// The programs as HIP, with OpenCL's built-ins in the place of a HIP run time's headers.

#include "shape.h"

#pragma clang force_cuda_host_device begin
unsigned long get_global_id(unsigned);
void barrier(unsigned);
static void synchronize() { barrier(1); }
static void add_atomically(unsigned *sum, unsigned value) { __atomic_fetch_add(sum, value, __ATOMIC_RELAXED); }

#include "programs.h"
#pragma clang force_cuda_host_device end

#define KERNEL(name) \
  extern "C" __attribute__((global)) void name(const u32 *input, u64 *output) { \
    __attribute__((shared)) u32 shared[GROUP]; \
    output[get_global_id(0)] = programs::name({input, get_global_id(0), shared}); \
  }
PROGRAMS(KERNEL)
