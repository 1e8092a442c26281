#include "program.h"

enum { BLOCK = 128 };

/* Most rows are shorter than a vector, so the exponentials of a block of rows are one loop. */
void run(int n, const uint32_t* starts, const float* scores, float* weights) {
#pragma omp parallel for schedule(dynamic, 8)
  for (int first = 0; first < n; first += BLOCK) {
    int end = min(first + BLOCK, n);
    for (int node = first; node < end; node++) {
      int from = starts[node], to = starts[node + 1];
      float greatest = -INFINITY;
#pragma omp simd reduction(max : greatest)
      for (int edge = from; edge < to; edge++) greatest = max_float(greatest, scores[edge]);
#pragma omp simd
      for (int edge = from; edge < to; edge++) weights[edge] = scores[edge] - greatest;
    }
    int low = starts[first], high = starts[end];
#pragma omp simd
    for (int edge = low; edge < high; edge++) weights[edge] = expf(weights[edge]);
    for (int node = first; node < end; node++) {
      int from = starts[node], to = starts[node + 1];
      float sum = 0;
#pragma omp simd reduction(+ : sum)
      for (int edge = from; edge < to; edge++) sum += weights[edge];
      float scale = 1 / sum;
#pragma omp simd
      for (int edge = from; edge < to; edge++) weights[edge] *= scale;
    }
  }
}
