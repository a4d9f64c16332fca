// Prints what the programs give on the host, where a work-item is a thread.

#include "shape.h"
#include <atomic>
#include <barrier>
#include <cstdio>
#include <thread>
#include <vector>

static std::barrier meeting(GROUP);
static void synchronize() { meeting.arrive_and_wait(); }
static void add_atomically(unsigned *sum, unsigned value) { std::atomic_ref(*sum) += value; }

#include "programs.h"

static void print(const char *name, u64 (*program)(Item)) {
  u32 input[ITEMS], shared[GROUP];
  u64 output[ITEMS];
  for (u32 id = 0; id < ITEMS; id++) input[id] = INPUT(id);
  for (u64 first = 0; first < ITEMS; first += GROUP) {
    std::vector<std::jthread> group;
    for (u64 id = first; id < first + GROUP; id++) group.emplace_back([&, id] { output[id] = program({input, id, shared}); });
  }
  for (int id = 0; id < ITEMS; id++) std::printf("%s %d %lu\n", name, id, output[id]);
}

#define PRINT(name) print(#name, programs::name);
int main() { PROGRAMS(PRINT) }
