// Prints the first squares, which SYCL's default device computes.

#include <iostream>
#include <sycl/sycl.hpp>

int main() {
  constexpr int items = 8;
  sycl::queue queue;
  unsigned *out = sycl::malloc_shared<unsigned>(items, queue);
  queue.parallel_for(items, [=](sycl::id<1> id) { out[id] = id * id; }).wait();
  for (int id = 0; id < items; id++) std::cout << out[id] << (id + 1 < items ? ' ' : '\n');
  sycl::free(out, queue);
}
