// Threads that start at once, and share their options, all get the same bytes in each direction.
// RUN: %cc-with-api %s -pthread -o %t && %t

#include "check.h"
#include <pthread.h>

enum { THREADS = 8, ROUNDS = 20, OUTPUTS = 3 };

static spirvpasses_options *options;
static pthread_barrier_t start;

static bool same(const spirvpasses_result *one, const spirvpasses_result *other) {
  return spirvpasses_result_size(one) == spirvpasses_result_size(other) &&
         !memcmp(spirvpasses_result_data(one), OUTPUT(other));
}

static void translate(spirvpasses_result **outputs) {
  outputs[0] = ended(SPIRVPASSES_OK, spirvpasses_compile(TEXT(KERNEL), options));
  outputs[1] = ended(SPIRVPASSES_OK, spirvpasses_lift(OUTPUT(outputs[0]), options));
  outputs[2] = ended(SPIRVPASSES_OK, spirvpasses_to_opencl_c(OUTPUT(outputs[0]), options));
  spirvpasses_result_free(ended(SPIRVPASSES_INVALID_INPUT, spirvpasses_compile(TEXT("define oops"), options)));
}

static void *work(void *kept) {
  spirvpasses_result **first = kept, *again[OUTPUTS];
  pthread_barrier_wait(&start);
  translate(first);
  for (int round = 0; round < ROUNDS; ++round) {
    translate(again);
    for (int i = 0; i < OUTPUTS; ++i) {
      EXPECT(same(first[i], again[i]));
      spirvpasses_result_free(again[i]);
    }
  }
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  static spirvpasses_result *outputs[THREADS][OUTPUTS];
  options = spirvpasses_options_new();
  spirvpasses_options_set(options, "spirv-max-version", "1.4");
  pthread_barrier_init(&start, NULL, THREADS);
  for (int t = 0; t < THREADS; ++t)
    EXPECT(!pthread_create(&threads[t], NULL, work, outputs[t]));
  for (int t = 0; t < THREADS; ++t) {
    EXPECT(!pthread_join(threads[t], NULL));
    for (int i = 0; i < OUTPUTS; ++i)
      EXPECT(same(outputs[0][i], outputs[t][i]));
  }
}
