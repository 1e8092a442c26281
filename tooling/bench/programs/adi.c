#include "program.h"

enum { ROWS = 8, COLUMNS = 64 };

/* Solves `count` neighbouring systems in step, which hides the divisions' latency. Columns fill the lanes
 * too. */
INLINE void solve(int n, int count, long across, long along, const float* restrict rates,
                  float* restrict heat) {
  float factors[n][count];
  for (int s = 0; s < count; s++) factors[0][s] = 0;
  for (int k = 1; k < n - 1; k++) {
#pragma omp simd
    for (int s = 0; s < count; s++) {
      long at = s * across + k * along;
      float rate = rates[at], inverse = 1 / (1 + 2 * rate - rate * factors[k - 1][s]);
      factors[k][s] = rate * inverse;
      heat[at] = (heat[at] + rate * heat[at - along]) * inverse;
    }
  }
  for (int k = n - 2; k > 0; k--) {
#pragma omp simd
    for (int s = 0; s < count; s++)
      heat[s * across + k * along] += factors[k][s] * heat[s * across + (k + 1) * along];
  }
}

void run(int n, int steps, const float* rates, const float* start, float* heat) {
  memcpy(heat, start, n * n * sizeof(float));
#pragma omp parallel
  for (int step = 0; step < steps; step++) {
#pragma omp for
    for (int i = 0; i < n; i += ROWS) {
      if (i + ROWS <= n)
        solve(n, ROWS, n, 1, rates + i * n, heat + i * n);
      else
        solve(n, n - i, n, 1, rates + i * n, heat + i * n);
    }
#pragma omp for
    for (int j = 0; j < n; j += COLUMNS) solve(n, min(COLUMNS, n - j), 1, n, rates + j, heat + j);
  }
}
