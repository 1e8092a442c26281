#include "program.h"

void run(int w, int h, int steps, const float* source, const float* start, float* hz) {
  float *ex = SCRATCH(float, w* h), *ey = SCRATCH(float, w* h);
  memcpy(hz, start, w * h * sizeof(float));
  memset(ex, 0, w * h * sizeof(float));
  memset(ey, 0, w * h * sizeof(float));
#pragma omp parallel
  for (int step = 0; step < steps; step++) {
#pragma omp for
    for (int i = 0; i < h; i++) {
      float *x = ex + i * w, *y = ey + i * w, *z = hz + i * w;
      if (i == 0) {
        for (int j = 0; j < w; j++) y[j] = source[step];
      } else {
#pragma omp simd
        for (int j = 0; j < w; j++) y[j] -= 0.5f * (z[j] - z[j - w]);
      }
#pragma omp simd
      for (int j = 1; j < w; j++) x[j] -= 0.5f * (z[j] - z[j - 1]);
    }
#pragma omp for
    for (int i = 0; i < h - 1; i++) {
      float *x = ex + i * w, *y = ey + i * w, *z = hz + i * w;
#pragma omp simd
      for (int j = 0; j < w - 1; j++) z[j] -= 0.7f * (x[j + 1] - x[j] + y[j + w] - y[j]);
    }
  }
}
