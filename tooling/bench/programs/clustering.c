#include "program.h"

enum { BLOCK = 64 };

INLINE float square(float x) { return x * x; }

INLINE int bits_of(float x) {
  int bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

/* A block of points is turned on its side, so that the lanes hold points. */
static void label_block(int count, int k, int features, const float* points, const float* centres,
                        int* restrict labels) {
  float turned[features][BLOCK];
  int least[BLOCK];
  for (int p = 0; p < BLOCK; p++) {
    for (int f = 0; f < features; f++) turned[f][p] = points[min(p, count - 1) * features + f];
    least[p] = INT32_MAX;
  }
  for (int c = 0; c < k; c++) {
    float distances[BLOCK] = {0};
    const float* centre = centres + c * features;
    int f = 0;
    for (; f + 4 <= features; f += 4) {
#pragma omp simd
      for (int p = 0; p < BLOCK; p++)
        distances[p] += square(turned[f][p] - centre[f]) + square(turned[f + 1][p] - centre[f + 1]) +
                        square(turned[f + 2][p] - centre[f + 2]) + square(turned[f + 3][p] - centre[f + 3]);
    }
    for (; f < features; f++)
      for (int p = 0; p < BLOCK; p++) distances[p] += square(turned[f][p] - centre[f]);
#pragma omp simd
    for (int p = 0; p < BLOCK; p++) {
      /* The bits of a distance order as it does, and as integers they need no masked store. */
      int bits = bits_of(distances[p]);
      labels[p] += -(bits < least[p]) & (c - labels[p]);
      least[p] = min(bits, least[p]);
    }
  }
}

void run(int n, int k, int features, int steps, const float* points, const float* guesses, float* centres) {
  memcpy(centres, guesses, k * features * sizeof(float));
  for (int step = 0; step < steps; step++) {
    float sums[k * features];
    int sizes[k];
    memset(sums, 0, sizeof sums);
    memset(sizes, 0, sizeof sizes);
#pragma omp parallel for reduction(+ : sums, sizes)
    for (int first = 0; first < n; first += BLOCK) {
      const float* block = points + first * features;
      int count = min(BLOCK, n - first), labels[BLOCK] = {0};
      label_block(count, k, features, block, centres, labels);
      for (int p = 0; p < count; p++) {
        float* sum = sums + labels[p] * features;
        sizes[labels[p]]++;
#pragma omp simd
        for (int f = 0; f < features; f++) sum[f] += block[p * features + f];
      }
    }
    for (int i = 0; i < k * features; i++)
      if (sizes[i / features]) centres[i] = sums[i] / sizes[i / features];
  }
}
