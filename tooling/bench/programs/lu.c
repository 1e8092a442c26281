#include "program.h"

static void scale_row(int n, int k, float* row) {
  float pivot = row[k];
  for (int j = k + 1; j < n; j++) row[j] /= pivot;
}

/* A row stays with one thread, which scales it as soon as it is the next pivot's: one barrier for each
 * column. */
void run(int n, const float* start, float* matrix) {
  memcpy(matrix, start, n * n * sizeof(float));
  scale_row(n, 0, matrix);
#pragma omp parallel
  for (int k = 0; k < n - 1; k++) {
    const float* pivots = matrix + k * n;
#pragma omp for schedule(static, 16)
    for (int i = 0; i < n; i++) {
      if (i <= k) continue;
      float *row = matrix + i * n, factor = row[k];
#pragma omp simd
      for (int j = k + 1; j < n; j++) row[j] -= factor * pivots[j];
      if (i == k + 1) scale_row(n, i, row);
    }
  }
}
