// The host's stand-in for a driver. It reads the rows, runs a batch's kernels, and writes the rows twice: as they
// are if a group finishes without its trapped work-items, and if it stops at its next barrier.
//
// Work-items take turns from barrier to barrier, so each run is the same.

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 20, ALIGNMENT = 128 };

typedef void Kernel(char *memory);
extern Kernel run;
// It ends in a null pointer.
extern Kernel *const group_kernels[];
extern const size_t row_bytes;

static struct Item {
  ucontext_t context;
  enum { WAITING, RETURNED, TRAPPED } state;
  void *barrier;
  char stack[STACK_BYTES];
} items[ROWS], *current = items;
static ucontext_t scheduler;

size_t host_item(void) { return current - items; }

void host_barrier(void *place) {
  current->barrier = place;
  swapcontext(&current->context, &scheduler);
}

void host_trap(void) {
  current->state = TRAPPED;
  setcontext(&scheduler);
}

static Kernel *running;
static char *running_on;

static void work(void) {
  running(running_on);
  current->state = RETURNED;
  current->barrier = NULL;
}

// Takes each work-item to its next barrier, and says whether one waits there.
static bool take_turns(bool *has_trapped) {
  struct Item *first = NULL;
  for (current = items; current < items + ROWS; current++) {
    if (current->state == WAITING) swapcontext(&scheduler, &current->context);
    if (current->state == TRAPPED) {
      *has_trapped = true;
    } else if (!first) {
      first = current;
    } else if (first->barrier != current->barrier) {
      fprintf(stderr, "work-items %td and %td do not wait at the same barrier\n", first - items, current - items);
      exit(1);
    }
  }
  return first && first->state == WAITING;
}

static void run_group(Kernel *kernel, char *memory, bool stops_after_trap) {
  running = kernel;
  running_on = memory;
  for (struct Item *item = items; item < items + ROWS; item++) {
    getcontext(&item->context);
    item->context.uc_stack = (stack_t){.ss_sp = item->stack, .ss_size = STACK_BYTES};
    item->context.uc_link = &scheduler;
    item->state = WAITING;
    makecontext(&item->context, work, 0);
  }
  bool has_trapped = false;
  while (take_turns(&has_trapped) && !(has_trapped && stops_after_trap)) {
  }
}

int main(void) {
  size_t bytes = ROWS * row_bytes;
  char *memory = aligned_alloc(ALIGNMENT, 2 * bytes);
  if (!memory || fread(memory, 1, bytes, stdin) != bytes) return 1;
  for (int row = 0; row < ROWS; row++) run(memory + row * row_bytes);
  memcpy(memory + bytes, memory, bytes);
  for (Kernel *const *kernel = group_kernels; *kernel; kernel++) {
    run_group(*kernel, memory, false);
    run_group(*kernel, memory + bytes, true);
  }
  return fwrite(memory, 1, 2 * bytes, stdout) != 2 * bytes;
}
