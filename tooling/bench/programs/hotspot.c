#include "program.h"

INLINE float conduct(float own, float power, float up, float down, float left, float right) {
  return own + 0.1f * (power + (up + down) + (left + right) - 4 * own + (80 - own) * 0.01f);
}

void run(int n, int steps, const float* power, const float* start, float* heat) {
  float* spare = SCRATCH(float, n* n);
#pragma omp parallel
  for (int step = 0; step < steps; step++) {
    float* dst = (steps - step) % 2 ? heat : spare;
    const float* src = step == 0 ? start : dst == heat ? spare : heat;
#pragma omp for
    for (int y = 0; y < n; y++) {
      const float *row = src + y * n, *up = y ? row - n : row, *down = y < n - 1 ? row + n : row;
      const float* p = power + y * n;
      float* out = dst + y * n;
      out[0] = conduct(row[0], p[0], up[0], down[0], row[0], row[1]);
#pragma omp simd
      for (int x = 1; x < n - 1; x++) out[x] = conduct(row[x], p[x], up[x], down[x], row[x - 1], row[x + 1]);
      out[n - 1] = conduct(row[n - 1], p[n - 1], up[n - 1], down[n - 1], row[n - 2], row[n - 1]);
    }
  }
}
