#include "program.h"

enum { PANEL = 8 };

/* Takes the finished rows from `first` up to `end` out of one row, while that row is in cache. */
static void eliminate(int n, int first, int end, const float* matrix, float* row) {
  for (int k = first; k < end; k++) {
    const float* pivots = matrix + k * n;
    float factor = row[k];
#pragma omp simd
    for (int j = k + 1; j < n; j++) row[j] -= factor * pivots[j];
  }
}

/* With a barrier for each column, two cores are slower than one. So the pivots come a few at a time. */
void run(int n, const float* start, float* matrix) {
  memcpy(matrix, start, n * n * sizeof(float));
#pragma omp parallel
  for (int first = 0; first < n; first += PANEL) {
    int end = min(first + PANEL, n);
#pragma omp single
    for (int i = first; i < end; i++) {
      float* row = matrix + i * n;
      eliminate(n, first, i, matrix, row);
      float pivot = row[i];
      for (int j = i + 1; j < n; j++) row[j] /= pivot;
    }
#pragma omp for
    for (int i = end; i < n; i++) eliminate(n, first, end, matrix, matrix + i * n);
  }
}
