#include "program.h"

enum { TAPS = 96, BLOCK = 1024, HELD = 64 };

/* Both channels share the taps, so the samples stay interleaved. A run of sums is held in registers. */
void run(int n, const float* taps, const int16_t* stereo, int16_t* filtered) {
#pragma omp parallel for
  for (int first = 0; first < 2 * n; first += BLOCK) {
    float padded[2 * TAPS + BLOCK] = {0}, *samples = padded + 2 * TAPS, sums[BLOCK];
    int count = min(BLOCK, 2 * n - first);
    for (int i = max(-2 * TAPS, -first); i < count; i++) samples[i] = stereo[first + i];
    for (int at = 0; at < count; at += HELD) {
      float held[HELD] = {0};
      for (int k = 0; k < TAPS; k++) {
        const float* delayed = samples + at - 2 * k;
#pragma omp simd
        for (int i = 0; i < HELD; i++) held[i] += taps[k] * delayed[i];
      }
      memcpy(sums + at, held, sizeof held);
    }
    for (int i = 0; i < count; i++) filtered[first + i] = clamp(rintf(sums[i]), -32768, 32767);
  }
}
