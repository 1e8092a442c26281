#include "program.h"

enum { STRIP = 32 };

/* Takes column k of q out of `width` columns of a, whose shares stay in registers. */
INLINE void project(int m, long n, int width, const float* unit, float* restrict a, float* restrict r) {
  float shares[STRIP] = {0};
  for (int i = 0; i < m; i++) {
#pragma omp simd
    for (int j = 0; j < width; j++) shares[j] += unit[i * n] * a[i * n + j];
  }
  for (int i = 0; i < m; i++) {
    float value = unit[i * n];
#pragma omp simd
    for (int j = 0; j < width; j++) a[i * n + j] -= value * shares[j];
  }
  memcpy(r, shares, width * sizeof(float));
}

void run(int m, int n, const float* matrix, float* q, float* r) {
  float* a = SCRATCH(float, m* n);
  memcpy(a, matrix, m * n * sizeof(float));
#pragma omp parallel
  for (int k = 0; k < n; k++) {
#pragma omp single
    {
      float norm = 0;
#pragma omp simd reduction(+ : norm)
      for (int i = 0; i < m; i++) norm += a[i * n + k] * a[i * n + k];
      float inverse = 1 / (r[k * n + k] = sqrtf(norm));
      for (int i = 0; i < m; i++) q[i * n + k] = a[i * n + k] * inverse;
    }
    /* Strips count from the right, so that they stay in place as k moves. */
#pragma omp for
    for (int end = n; end > k + 1; end -= STRIP) {
      int first = max(end - STRIP, k + 1);
      if (end - first == STRIP)
        project(m, n, STRIP, q + k, a + first, r + k * n + first);
      else
        project(m, n, end - first, q + k, a + first, r + k * n + first);
    }
  }
}
