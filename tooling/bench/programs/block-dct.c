#include "program.h"

/* The product of two 8 × 8 matrices, a row of it to a vector. */
INLINE void multiply(const float* restrict a, const float* restrict b, float* restrict out) {
  for (int y = 0; y < 8; y++) {
#pragma omp simd simdlen(8)
    for (int x = 0; x < 8; x++) {
      float sum = 0;
#pragma GCC unroll 8
      for (int k = 0; k < 8; k++) sum += a[y * 8 + k] * b[k * 8 + x];
      out[y * 8 + x] = sum;
    }
  }
}

void run(int w, int h, const float* steps, const int* ranks, const uint8_t* image, int16_t* levels) {
  float cosines[64], transposed[64], inverses[64];
  for (int i = 0; i < 64; i++) {
    int u = i / 8, x = i % 8;
    cosines[i] = transposed[x * 8 + u] = u ? cos((2 * x + 1) * u * M_PI / 16) / 2 : M_SQRT1_2 / 2;
    inverses[i] = 1 / steps[i];
  }
#pragma omp parallel for firstprivate(cosines, transposed, inverses)
  for (int y = 0; y < h; y += 8) {
    for (int x = 0; x < w; x += 8) {
      uint8_t bytes[64];
      float pixels[64], rows[64], block[64];
      int rounded[64];
      for (int k = 0; k < 8; k++) memcpy(bytes + 8 * k, image + (y + k) * w + x, 8);
#pragma omp simd
      for (int i = 0; i < 64; i++) pixels[i] = bytes[i] - 128;
      multiply(pixels, transposed, rows);
      multiply(cosines, rows, block);
#pragma omp simd
      for (int i = 0; i < 64; i++) rounded[i] = (int)rintf(block[i] * inverses[i]);
      int16_t* out = levels + y * w + 8 * x;
#pragma GCC unroll 8
      for (int i = 0; i < 64; i++) out[ranks[i]] = rounded[i];
    }
  }
}
