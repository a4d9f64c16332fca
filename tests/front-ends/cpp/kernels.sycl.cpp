// The programs as SYCL. It prints what they give, as the host does.

#include "shape.h"
#include <cstdio>
#include <sycl/sycl.hpp>

static void synchronize() { sycl::group_barrier(sycl::ext::oneapi::this_work_item::get_work_group<1>()); }
static void add_atomically(unsigned *sum, unsigned value) {
  sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::work_group>{*sum} += value;
}

#include "programs.h"

template <u64 (&program)(Item)> static void print(sycl::queue &queue, const char *name) {
  u32 *input = sycl::malloc_shared<u32>(ITEMS, queue);
  u64 *output = sycl::malloc_shared<u64>(ITEMS, queue);
  for (u32 id = 0; id < ITEMS; id++) input[id] = INPUT(id);
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<u32> shared(GROUP, handler);
    handler.parallel_for(sycl::nd_range<1>(ITEMS, GROUP), [=](sycl::nd_item<1> item) {
      output[item.get_global_id(0)] = program({input, item.get_global_id(0), &shared[0]});
    });
  }).wait_and_throw();
  for (int id = 0; id < ITEMS; id++) std::printf("%s %d %lu\n", name, id, output[id]);
}

#define PRINT(name) print<programs::name>(queue, #name);
int main() {
  sycl::queue queue;
  PROGRAMS(PRINT)
}
