#include "program.h"

INLINE float conductance(float here, float north, float south, float west, float east, float speckle) {
  float n = north - here, s = south - here, w = west - here, e = east - here;
  float sum = n + s + w + e, spread = 4 * here + sum;
  float q = (8 * (n * n + s * s + w * w + e * e) - sum * sum) / (spread * spread);
  return min_float(max_float(speckle * (1 + speckle) / (speckle * speckle + q), 0), 1);
}

INLINE float diffuse(const float* row, const float* up, const float* down, const float* c,
                     const float* c_down, int west, int x, int east) {
  float here = row[x];
  return here + 0.125f * (c[x] * (up[x] - here + row[west] - here) + c_down[x] * (down[x] - here) +
                          c[east] * (row[east] - here));
}

void run(int w, int h, int steps, const float* start, float* end) {
  float *spare = SCRATCH(float, w* h), *conductances = SCRATCH(float, w* h);
  const float* src = start;
  for (int step = 0; step < steps; step++) {
    float* dst = (steps - step) % 2 ? end : spare;
    double sum = 0, squares = 0;
#pragma omp parallel for reduction(+ : sum, squares)
    for (int y = 0; y < h; y++) {
      const float* row = src + y * w;
      float row_sum = 0, row_squares = 0;
#pragma omp simd reduction(+ : row_sum, row_squares)
      for (int x = 0; x < w; x++) {
        row_sum += row[x];
        row_squares += row[x] * row[x];
      }
      sum += row_sum;
      squares += row_squares;
    }
    float speckle = squares * w * h / (sum * sum) - 1;
#pragma omp parallel for
    for (int y = 0; y < h; y++) {
      const float *row = src + y * w, *up = y ? row - w : row, *down = y < h - 1 ? row + w : row;
      float* c = conductances + y * w;
      c[0] = conductance(row[0], up[0], down[0], row[0], row[1], speckle);
#pragma omp simd
      for (int x = 1; x < w - 1; x++)
        c[x] = conductance(row[x], up[x], down[x], row[x - 1], row[x + 1], speckle);
      c[w - 1] = conductance(row[w - 1], up[w - 1], down[w - 1], row[w - 2], row[w - 1], speckle);
    }
#pragma omp parallel for
    for (int y = 0; y < h; y++) {
      const float *row = src + y * w, *up = y ? row - w : row, *down = y < h - 1 ? row + w : row;
      const float *c = conductances + y * w, *c_down = y < h - 1 ? c + w : c;
      float* out = dst + y * w;
      out[0] = diffuse(row, up, down, c, c_down, 0, 0, 1);
#pragma omp simd
      for (int x = 1; x < w - 1; x++) out[x] = diffuse(row, up, down, c, c_down, x - 1, x, x + 1);
      out[w - 1] = diffuse(row, up, down, c, c_down, w - 2, w - 1, w - 1);
    }
    src = dst;
  }
}
