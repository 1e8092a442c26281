#include "program.h"

enum { BATCH = 16 };

/* The lanes hold neighbouring rows, so every stage is whole vectors and the transposed store is contiguous.
 */
static void transform_rows(int n, float sign, const int* reversed, const float* twiddles, const float* src,
                           float* dst) {
#pragma omp parallel for
  for (int first = 0; first < n; first += BATCH) {
    _Alignas(64) float parts[n][2][BATCH];
    for (int r = 0; r < BATCH; r++) {
      const float* row = src + 2 * (first + r) * n;
      for (int i = 0; i < n; i++)
        parts[reversed[i]][0][r] = row[2 * i], parts[reversed[i]][1][r] = row[2 * i + 1];
    }
    for (int span = 1, stride = n / 2; span < n; span *= 2, stride /= 2) {
      for (int base = 0; base < n; base += 2 * span) {
        for (int k = 0; k < span; k++) {
          float cos = twiddles[2 * k * stride], sin = sign * twiddles[2 * k * stride + 1];
          float(*even)[BATCH] = parts[base + k], (*odd)[BATCH] = parts[base + k + span];
#pragma omp simd
          for (int r = 0; r < BATCH; r++) {
            float re = odd[0][r] * cos - odd[1][r] * sin, im = odd[0][r] * sin + odd[1][r] * cos;
            float even_re = even[0][r], even_im = even[1][r];
            odd[0][r] = even_re - re, odd[1][r] = even_im - im;
            even[0][r] = even_re + re, even[1][r] = even_im + im;
          }
        }
      }
    }
    for (int i = 0; i < n; i++) {
      float* out = dst + 2 * (i * n + first);
#pragma omp simd
      for (int r = 0; r < BATCH; r++) out[2 * r] = parts[i][0][r], out[2 * r + 1] = parts[i][1][r];
    }
  }
}

void run(int n, const float* twiddles, const float* gains, const float* plane, float* filtered) {
  float* turned = SCRATCH(float, 2 * n * n);
  int reversed[n];
  reversed[0] = 0;
  for (int i = 1; i < n; i++) reversed[i] = reversed[i / 2] / 2 + i % 2 * n / 2;
  transform_rows(n, 1, reversed, twiddles, plane, turned);
  transform_rows(n, 1, reversed, twiddles, turned, filtered);
#pragma omp parallel for simd
  for (int i = 0; i < n * n; i++) filtered[2 * i] *= gains[i], filtered[2 * i + 1] *= gains[i];
  transform_rows(n, -1, reversed, twiddles, filtered, turned);
  transform_rows(n, -1, reversed, twiddles, turned, filtered);
}
