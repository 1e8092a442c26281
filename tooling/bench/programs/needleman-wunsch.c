#include "program.h"

enum { BLOCK = 128, GAP = 10 };

/* What depends only on the row above is vectorised. With the gaps added in, the rest is a running maximum. */
static void score_row(int length, const int* restrict matches, const int* restrict above, int* restrict row) {
  int lifted[BLOCK], best = row[-1] - GAP;
  for (int x = 0; x < length; x++) lifted[x] = max(above[x - 1] + matches[x], above[x] - GAP) + GAP * x;
#pragma GCC unroll 4
  for (int x = 0; x < length; x++) {
    best = max(best, lifted[x]);
    row[x] = best - GAP * x;
  }
}

void run(int n, const int* matches, int* scores) {
  int last = (n - 1) / BLOCK;
#pragma omp parallel
  for (int diagonal = 0; diagonal <= 2 * last; diagonal++) {
#pragma omp for
    for (int block = max(diagonal - last, 0); block <= min(diagonal, last); block++) {
      int left = block * BLOCK, top = (diagonal - block) * BLOCK;
      for (int y = top; y < min(top + BLOCK, n); y++) {
        int* above = scores + y * (n + 1) + left + 1;
        score_row(min(BLOCK, n - left), matches + y * n + left, above, above + n + 1);
      }
    }
  }
}
