#include "program.h"

void run(int n, int m, const float* table, float* matrix) {
  float means[m], scales[m], *scores = SCRATCH(float, n* m);
  for (int j = 0; j < m; j++) means[j] = scales[j] = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) means[j] += table[i * m + j];
  for (int j = 0; j < m; j++) means[j] /= n;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) scales[j] += (table[i * m + j] - means[j]) * (table[i * m + j] - means[j]);
  for (int j = 0; j < m; j++) scales[j] = 1 / sqrtf(scales[j]);
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) scores[i * m + j] = (table[i * m + j] - means[j]) * scales[j];

#pragma omp parallel for schedule(dynamic, 4)
  for (int a = 0; a < m; a++) {
    float* out = matrix + a * m;
    int first = a & ~15, i = 0;
    memset(out + first, 0, (m - first) * sizeof(float));
    for (; i + 4 <= n; i += 4) {
      const float *p = scores + i * m, *q = p + m, *r = q + m, *s = r + m;
      float pa = p[a], qa = q[a], ra = r[a], sa = s[a];
#pragma omp simd
      for (int b = first; b < m; b++) out[b] += pa * p[b] + qa * q[b] + ra * r[b] + sa * s[b];
    }
    for (; i < n; i++)
      for (int b = first; b < m; b++) out[b] += scores[i * m + a] * scores[i * m + b];
  }
#pragma omp parallel for schedule(dynamic, 16)
  for (int b = 0; b < m; b++)
    for (int a = 0; a < b; a++) matrix[b * m + a] = matrix[a * m + b];
}
