#include "program.h"

enum { STEPS = 255, BATCH = 16 };

/* The lanes hold options, so that every row of the trees is whole vectors. */
void run(int n, const float* options, float* prices) {
#pragma omp parallel for
  for (int first = 0; first < n; first += BATCH) {
    _Alignas(64) float values[STEPS + 1][BATCH], gains[2 * STEPS + 1][BATCH];
    float spots[BATCH], strikes[BATCH], jumps[BATCH], ups[BATCH], downs[BATCH];
    for (int o = 0; o < BATCH; o++) {
      const float* option = options + 4 * min(first + o, n - 1);
      float dt = option[2] / STEPS, jump = option[3] * sqrtf(dt), up = expf(jump), growth = expf(0.03f * dt);
      float chance = (growth - 1 / up) / (up - 1 / up);
      spots[o] = option[0], strikes[o] = option[1], jumps[o] = jump;
      ups[o] = chance / growth, downs[o] = (1 - chance) / growth;
    }
    for (int i = 0; i <= 2 * STEPS; i++) {
#pragma omp simd
      for (int o = 0; o < BATCH; o++)
        gains[i][o] = max_float(strikes[o] - spots[o] * expf(jumps[o] * (i - STEPS)), 0);
    }
    for (int t = 0; t <= STEPS; t++) memcpy(values[t], gains[2 * t], sizeof values[t]);
    for (int back = 1; back <= STEPS; back++) {
      for (int t = 0; t <= STEPS - back; t++) {
#pragma omp simd
        for (int o = 0; o < BATCH; o++)
          values[t][o] =
              max_float(ups[o] * values[t + 1][o] + downs[o] * values[t][o], gains[2 * t + back][o]);
      }
    }
    memcpy(prices + first, values[0], min(BATCH, n - first) * sizeof(float));
  }
}
