// SYCL's own library on the device. Each check compares with the host, and prints its name if they differ.

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdio>
#include <numeric>
#include <optional>
#include <sycl/sycl.hpp>
#include <tuple>
#include <vector>

constexpr int ITEMS = 64, GROUP = 16;
constexpr sycl::specialization_id<int> factor(3);
struct Weights {
  float scale;
  short offset;
};
constexpr sycl::specialization_id<Weights> weights(Weights{0.5f, 2});
sycl::ext::oneapi::experimental::device_global<int[4]> table;

static int failures;

static void expect(const char *name, int id, double actual, double expected) {
  if (std::abs(actual - expected) <= 1e-4 * std::abs(expected)) return;
  std::printf("%s: work-item %d has %g instead of %g\n", name, id, actual, expected);
  failures++;
}

template <class Device, class Host> static void check(sycl::queue &queue, const char *name, Device device, Host host) {
  double *output = sycl::malloc_shared<double>(ITEMS, queue);
  std::fill_n(output, ITEMS, -1);
  queue.parallel_for(sycl::nd_range<1>(ITEMS, GROUP), [=](sycl::nd_item<1> item) {
    output[item.get_global_id(0)] = device(item, int(item.get_global_id(0)));
  }).wait_and_throw();
  for (int id = 0; id < ITEMS; id++) expect(name, id, output[id], host(id));
  sycl::free(output, queue);
}

template <class Both> static void check_same(sycl::queue &queue, const char *name, Both both) {
  check(queue, name, [=](sycl::nd_item<1>, int id) { return both(id); }, both);
}

static void values(sycl::queue &queue, int argument_count) {
  check_same(queue, "math", [](int id) { return sycl::sin(id * 0.01f) + std::exp(id / 9.0) + std::cbrt(float(id)) + sycl::hypot(3.0, double(id)); });
  check_same(queue, "complex", [](int id) {
    std::complex<float> z(id, 2);
    return std::norm(z * z / std::complex<float>(1, id));
  });
  check_same(queue, "vectors", [](int id) {
    sycl::float4 v(id, 1.5f, -2, 8);
    sycl::int3 whole = sycl::float3(v.swizzle<3, 0, 1>()).convert<int, sycl::rounding_mode::rtn>();
    sycl::marray<short, 5> odd{short(id)};
    return sycl::dot(v, v) + whole.x() * whole.y() + whole.z() + (odd * odd)[4] + sycl::popcount(id) + sycl::clamp(id, 3, 40);
  });
  check_same(queue, "small floats", [](int id) {
    return float(sycl::half(id) * sycl::half(0.25f)) + float(sycl::ext::oneapi::bfloat16(id * 2.0f));
  });
  check_same(queue, "standard library", [](int id) {
    std::array<int, 6> numbers{5, id, 9, id % 7, 30, -id};
    auto [least, most] = std::minmax_element(numbers.begin(), numbers.end());
    std::optional<std::tuple<char, long>> maybe;
    if (id % 3) maybe = {char(id), *most - *least};
    return (maybe ? std::get<0>(*maybe) + std::get<1>(*maybe) : 1) + std::gcd(id, 24);
  });
  check(queue, "trap that is not taken", [=](sycl::nd_item<1>, int id) {
    if (argument_count > 5) __builtin_trap();
    return id;
  }, [](int id) { return id; });
}

static void groups(sycl::queue &queue) {
  check(queue, "group algorithms", [](sycl::nd_item<1> item, int id) {
    auto group = item.get_group();
    return sycl::reduce_over_group(group, id, sycl::maximum<>()) + 100 * sycl::inclusive_scan_over_group(group, 1, sycl::plus<>()) +
           sycl::group_broadcast(group, id, 2) + sycl::any_of_group(group, id == 20);
  }, [](int id) { return (id | 15) + 100 * (id % GROUP + 1) + (id & ~15) + 2 + (id / GROUP == 1); });
  check(queue, "sub-groups", [](sycl::nd_item<1> item, int id) {
    auto group = item.get_sub_group();
    return sycl::permute_group_by_xor(group, id, 1) + sycl::reduce_over_group(group, 1, sycl::plus<>()) - int(group.get_local_linear_range());
  }, [](int id) { return id ^ 1; });
}

static void memory(sycl::queue &queue) {
  float *sum = sycl::malloc_shared<float>(1, queue);
  long *most = sycl::malloc_shared<long>(1, queue);
  *sum = *most = 0;
  queue.parallel_for(ITEMS, [=](sycl::id<1> id) {
    sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>{*sum} += id[0];
    sycl::atomic_ref<long, sycl::memory_order::relaxed, sycl::memory_scope::device>{*most}.fetch_max(id[0] << 33);
  }).wait_and_throw();
  expect("atomic sum", 0, *sum, 2016);
  expect("atomic maximum", 0, *most, 63L << 33);

  *most = 0;
  queue.parallel_for(sycl::range<1>(1000), sycl::reduction(most, sycl::plus<>()), [](sycl::id<1> id, auto &total) { total += id[0]; }).wait_and_throw();
  expect("reduction", 0, *most, 499500);

  int given[4] = {7, 11, 13, 17};
  queue.copy(given, table).wait_and_throw();
  check(queue, "device global", [](sycl::nd_item<1>, int id) { return table[id % 4]; }, [&](int id) { return given[id % 4]; });

  std::vector<float> grid(ITEMS);
  {
    sycl::buffer<float, 2> buffer(grid.data(), {8, 8});
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor cells(buffer, handler, sycl::write_only);
      handler.set_specialization_constant<factor>(10);
      handler.parallel_for(buffer.get_range(), [=](sycl::item<2> cell, sycl::kernel_handler constants) {
        auto [scale, offset] = constants.get_specialization_constant<weights>();
        cells[cell] = cell[0] * constants.get_specialization_constant<factor>() + cell[1] * scale + offset;
      });
    });
  }
  for (int id = 0; id < ITEMS; id++) expect("buffers and specialization constants", id, grid[id], id / 8 * 10 + id % 8 * 0.5 + 2);
}

int main(int argc, char **) {
  sycl::queue queue;
  values(queue, argc);
  groups(queue);
  memory(queue);
  return failures != 0;
}
