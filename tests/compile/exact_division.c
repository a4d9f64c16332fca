// Stands in for a driver whose division and square root are off, and compares legalized code with the host's own.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

float divide(float, float), root(float);

static uint32_t bits_of(float x) { uint32_t bits; memcpy(&bits, &x, 4); return bits; }
static float float_of(uint32_t bits) { float x; memcpy(&x, &bits, 4); return x; }

static uint32_t next(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 32;
}

// Three steps from the nearest float are 2.5 to 3.5 ulps from the truth, and six cover the edge of a binade.
static float off(float x) {
  static const int steps[] = {-6, -3, -3, -2, -1, 0, 1, 2, 3, 3, 6};
  return x == 0 ? x : float_of(bits_of(x) + steps[next() % 11]);
}

float rough_divide(float a, float b) { return next() & 1 ? off(a / b) : a * off(1 / b); }

#define BUILT_IN __attribute__((overloadable))
BUILT_IN float __spirv_ocl_sqrt(float x) { return off(sqrtf(x)); }
BUILT_IN int __spirv_ocl_s_max(int a, int b) { return a > b ? a : b; }
BUILT_IN int __spirv_ocl_u_max(int a, int b) { return (unsigned)a > (unsigned)b ? a : b; }
BUILT_IN int __spirv_ocl_u_min(int a, int b) { return (unsigned)a < (unsigned)b ? a : b; }

static void expect(const char *name, uint32_t a, uint32_t b, float got, float wanted) {
  if (bits_of(got) == bits_of(wanted) || (isnan(got) && isnan(wanted)))
    return;
  fprintf(stderr, "%s of %#x, %#x gives %a, not %a\n", name, a, b, got, wanted);
  exit(1);
}

static void check_quotient(uint32_t a, uint32_t b) {
  expect("fdiv", a, b, divide(float_of(a), float_of(b)), float_of(a) / float_of(b));
}

static void check_root(uint32_t a) { expect("sqrt", a, 0, root(float_of(a)), sqrtf(float_of(a))); }

int main(void) {
  // Every pair of exponents, with the fractions that make ties, carries and overflow.
  static const uint32_t fractions[] = {0, 1, 3, 0x400000, 0x7FFFFE, 0x7FFFFF};
  for (uint32_t a = 0; a < 512 * 6; a++) {
    check_root(a / 6 << 23 | fractions[a % 6]);
    for (uint32_t b = 0; b < 256 * 6; b++)
      check_quotient(a / 6 << 23 | fractions[a % 6], next() << 31 | b / 6 << 23 | fractions[b % 6]);
  }
  for (int round = 0; round < 2000000; round++) {
    check_quotient(next(), next());
    check_quotient(next() >> (8 + round % 24), next() >> round / 24 % 32);
    // The quotient is close to halfway between two floats.
    float divisor = float_of(0x3F800000 | next() >> 9), near = float_of(0x3F800000 | next() >> 9);
    check_quotient(bits_of((near + 0x1p-24) * divisor), bits_of(divisor));
    check_root(next() >> round % 32);
  }
  // Every significand, with an even and an odd exponent.
  for (uint32_t a = 0x3F800000; a < 0x40800000; a++)
    check_root(a);
}
