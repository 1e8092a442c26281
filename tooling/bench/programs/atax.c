#include "program.h"

/* Each row is used twice while it is in cache. */
void run(int n, const double* a, const double* x, double* y) {
  memset(y, 0, n * sizeof(double));
#pragma omp parallel for reduction(+ : y[ : n])
  for (int i = 0; i < n; i++) {
    const double* row = a + (long)i * n;
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int j = 0; j < n; j++) sum += row[j] * x[j];
#pragma omp simd
    for (int j = 0; j < n; j++) y[j] += row[j] * sum;
  }
}
