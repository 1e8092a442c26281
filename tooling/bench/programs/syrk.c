#include "program.h"

/* Reads A by columns from a transposed copy, four at a time. Like the kernel, it fills both triangles. */
static void update(int n, int m, float alpha, float beta, const float* a, const float* old, float* c) {
  float* turned = SCRATCH(float, n* m);
#pragma omp parallel for
  for (int k = 0; k < m; k++)
    for (int j = 0; j < n; j++) turned[k * n + j] = alpha * a[j * m + k];
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    const float* row = a + i * m;
    float* out = c + i * n;
#pragma omp simd
    for (int j = 0; j < n; j++) out[j] = beta * old[i * n + j];
    int k = 0;
    for (; k + 4 <= m; k += 4) {
      const float *p = turned + k * n, *q = p + n, *r = q + n, *s = r + n;
      float pa = row[k], qa = row[k + 1], ra = row[k + 2], sa = row[k + 3];
#pragma omp simd
      for (int j = 0; j < n; j++) out[j] = out[j] + pa * p[j] + qa * q[j] + ra * r[j] + sa * s[j];
    }
    for (; k < m; k++)
      for (int j = 0; j < n; j++) out[j] += row[k] * turned[k * n + j];
  }
}

void run(int n, int m, float alpha, float beta, const float* first, const float* second, const float* start,
         float* c) {
  update(n, m, alpha, beta, first, start, c);
  update(n, m, alpha, beta, second, c, c);
}
