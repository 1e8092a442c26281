#include "program.h"

void run(int w, int h, float threshold, const uint8_t* image, float* corners) {
  float *gx = SCRATCH(float, w* h), *gy = SCRATCH(float, w* h), *response = SCRATCH(float, w* h);
#pragma omp parallel for
  for (int y = 1; y < h - 1; y++) {
    const uint8_t *row = image + y * w, *up = row - w, *down = row + w;
    float *dx = gx + y * w, *dy = gy + y * w;
#pragma omp simd
    for (int x = 1; x < w - 1; x++) {
      int16_t falling = down[x + 1] - up[x - 1], rising = up[x + 1] - down[x - 1];
      dx[x] = (int16_t)(falling + rising + 2 * (row[x + 1] - row[x - 1])) * (1.f / 256);
      dy[x] = (int16_t)(falling - rising + 2 * (down[x] - up[x])) * (1.f / 256);
    }
  }
#pragma omp parallel for
  for (int y = 2; y < h - 2; y++) {
    const float *dx = gx + y * w, *dy = gy + y * w;
    float* out = response + y * w;
#pragma omp simd
    for (long x = 2; x < w - 2; x++) {
      float xx = 0, xy = 0, yy = 0;
#pragma GCC unroll 5
      for (long v = -2; v <= 2; v++) {
#pragma GCC unroll 5
        for (long u = -2; u <= 2; u++) {
          float a = dx[v * w + x + u], b = dy[v * w + x + u];
          xx += a * a;
          xy += a * b;
          yy += b * b;
        }
      }
      out[x] = xx * yy - xy * xy - 0.04f * (xx + yy) * (xx + yy);
    }
  }
#pragma omp parallel for
  for (int y = 1; y < h - 1; y++) {
    const float *row = response + y * w, *up = row - w, *down = row + w;
    float* out = corners + y * w;
#pragma omp simd
    for (int x = 1; x < w - 1; x++) {
      float above = max_float(max_float(up[x - 1], up[x]), up[x + 1]);
      float below = max_float(max_float(down[x - 1], down[x]), down[x + 1]);
      float most = max_float(max_float(above, below), max_float(row[x - 1], row[x + 1])), own = row[x];
      out[x] = (own > threshold) & (own >= most) ? own : 0;
    }
  }
}
