#include "program.h"

enum { BATCH = 64 };

INLINE float draw(uint32_t* state) {
  *state ^= *state << 13;
  *state ^= *state >> 17;
  *state ^= *state << 5;
  return (int)((*state >> 8) + 1) * 0x1p-24f;
}

/* The lanes hold paths. Each function has a loop of its own, so that little is saved across its calls. */
static float sum_payoffs(int seed, int count, int steps, float strike) {
  uint32_t states[BATCH];
  float stocks[BATCH], sums[BATCH] = {0}, radii[BATCH], turns[BATCH], total = 0;
  float drift = 0.01f / steps, spread = 0.2f / sqrtf(steps);
  for (int p = 0; p < BATCH; p++) states[p] = (seed + p) * 0x9e3779b1u, stocks[p] = 100;
  for (int step = 0; step < steps; step++) {
    for (int p = 0; p < BATCH; p++)
      radii[p] = draw(states + p), turns[p] = 2 * (float)M_PI * draw(states + p);
    for (int p = 0; p < BATCH; p++) radii[p] = spread * sqrtf(-2 * logf(radii[p]));
    for (int p = 0; p < BATCH; p++) radii[p] *= cosf(turns[p]);
    for (int p = 0; p < BATCH; p++) sums[p] += stocks[p] *= expf(drift + radii[p]);
  }
  for (int p = 0; p < count; p++) total += max_float(sums[p] / steps - strike, 0);
  return total;
}

void run(int n, int paths, int steps, const float* strikes, float* prices) {
  memset(prices, 0, n * sizeof(float));
#pragma omp parallel for collapse(2) reduction(+ : prices[ : n])
  for (int option = 0; option < n; option++)
    for (int first = 0; first < paths; first += BATCH)
      prices[option] +=
          sum_payoffs(option * paths + first + 1, min(BATCH, paths - first), steps, strikes[option]);
  for (int option = 0; option < n; option++) prices[option] *= expf(-0.03f) / paths;
}
