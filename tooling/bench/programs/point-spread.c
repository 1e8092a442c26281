#include "program.h"

enum { RUN = 64 };

INLINE int mirror(int i, int n) { return n - 1 - abs(n - 1 - abs(i)); }

/* The rows are padded first, and a run of sums stays in registers through all the taps. */
void run(int w, int h, int side, const float* spread, const float* image, float* blurred) {
  int half = side / 2, pitch = w + side + RUN;
  float* padded = SCRATCH(float, h* pitch);
#pragma omp parallel for
  for (int y = 0; y < h; y++) {
    float* row = padded + y * pitch + half;
    memcpy(row, image + y * w, w * sizeof(float));
    for (int x = 1; x <= half; x++) row[-x] = row[x], row[w - 1 + x] = row[w - 1 - x];
  }
#pragma omp parallel for
  for (int y = 0; y < h; y++) {
    for (int first = 0; first < w; first += RUN) {
      float sums[RUN] = {0};
      for (int j = 0; j < side; j++) {
        const float* row = padded + mirror(y + j - half, h) * pitch + first;
        for (int i = 0; i < side; i++) {
#pragma omp simd
          for (int x = 0; x < RUN; x++) sums[x] += spread[j * side + i] * row[i + x];
        }
      }
      memcpy(blurred + y * w + first, sums, min(RUN, w - first) * sizeof(float));
    }
  }
}
