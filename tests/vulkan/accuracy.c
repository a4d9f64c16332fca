/* Judges results against references in long double. The test appends `reference`.
 *
 * Usage: accuracy ROW PRECISION, with triples of doubles on standard input: two operands and the result.
 * It prints the worst error in units of the last place, and the triple that has it. */
#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PI 3.14159265358979323846264338327950288L

static long double reference(int row, long double x, long double y, int n);

/* The reductions are exact, so the zeros of these functions are too. */
static long double sine_of_turns(long double x) {
  long double turns = remainderl(x, 2);
  if (turns == truncl(turns)) return copysignl(0, x);
  return sinl(PI * (fabsl(turns) > 0.5L ? copysignl(1, turns) - turns : turns));
}

static long double cosine_of_turns(long double x) { return sinl(PI * (0.5L - fabsl(remainderl(x, 2)))); }

static long double root(long double x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  return powl(fabsl(x), 1.0L / n) * (signbit(x) && n % 2 ? -1 : 1);
}

static long double power_of_positive(long double x, long double y) {
  int is_open = (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
  return x < 0 || isnan(x) || isnan(y) || is_open ? NAN : powl(fabsl(x), y);
}

static long double error(long double found, long double exact, int precision) {
  long double least = precision == FLT_MANT_DIG ? FLT_MIN : DBL_MIN;
  long double rounded = precision == FLT_MANT_DIG ? (float)exact : (double)exact;
  if (isnan(exact) || isnan(found)) return isnan(exact) && isnan(found) ? 0 : INFINITY;
  if (isinf(rounded)) return found == rounded ? 0 : INFINITY;
  if (exact == 0) return found == 0 && !signbit(found) == !signbit(exact) ? 0 : INFINITY;
  /* A device may flush subnormal numbers. */
  if (fabsl(exact) < least) return fabsl(found) <= least ? 0 : INFINITY;
  return fabsl(found - exact) / ldexpl(1, ilogbl(exact) + 1 - precision);
}

int main(int count, char **words) {
  if (count != 3) return 2;
  double triple[3], worst[3] = {0};
  long double most = -1;
  for (int index = 0; fread(triple, sizeof triple, 1, stdin) == 1; index++) {
    long double exact = reference(atoi(words[1]), triple[0], triple[1], index % 41 - 20);
    long double own = error(triple[2], exact, atoi(words[2]));
    if (own > most) most = own, worst[0] = triple[0], worst[1] = triple[1], worst[2] = triple[2];
  }
  printf("%.2Lf at %a, %a, which gives %a\n", most, worst[0], worst[1], worst[2]);
  return most < 0;
}
