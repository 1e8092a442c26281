#include "program.h"

enum { UNITS = 16 };

void run(int n, int count, const float* samples, const float* targets, const float* start, float* weights) {
  float* changes = SCRATCH(float, n* UNITS);
  memcpy(weights, start, n * UNITS * sizeof(float));
  memset(changes, 0, n * UNITS * sizeof(float));
  for (int sample = 0; sample < count; sample++) {
    const float* x = samples + sample * n;
    float sums[UNITS] = {0}, steps[UNITS];
#pragma omp parallel for reduction(+ : sums)
    for (int first = 0; first < n; first += 16) {
#pragma omp simd
      for (int unit = 0; unit < UNITS; unit++) {
        float sum = 0;
        for (int i = 0; i < 16; i++) sum += x[first + i] * weights[(first + i) * UNITS + unit];
        sums[unit] += sum;
      }
    }
    for (int unit = 0; unit < UNITS; unit++) {
      float out = 1 / (1 + expf(-sums[unit] / sqrtf(n / 16)));
      steps[unit] = 0.3f * out * (1 - out) * (targets[sample * UNITS + unit] - out);
    }
#pragma omp parallel for firstprivate(steps)
    for (int i = 0; i < n; i++) {
      float value = x[i], *change = changes + i * UNITS, *weight = weights + i * UNITS;
#pragma omp simd
      for (int unit = 0; unit < UNITS; unit++) {
        change[unit] = steps[unit] * value + 0.5f * change[unit];
        weight[unit] += change[unit];
      }
    }
  }
}
