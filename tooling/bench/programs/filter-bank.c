#include "program.h"

enum { BANDS = 32, FRAME = 128 };

/* The bands are in the lanes. */
void run(int tracks, int frames, const float* coefficients, const int16_t* samples, float* levels) {
#pragma omp parallel for
  for (int track = 0; track < tracks; track++) {
    float c[2][5][BANDS], z1[2][BANDS] = {0}, z2[2][BANDS] = {0};
    for (int i = 0; i < 10 * BANDS; i++) c[i / 5 % 2][i % 5][i / 10] = coefficients[i];
    for (int frame = track * frames; frame < (track + 1) * frames; frame++) {
      float powers[BANDS] = {0};
      for (int i = 0; i < FRAME; i++) {
        float sample = samples[frame * FRAME + i] * (1.f / 32768);
#pragma omp simd
        for (int band = 0; band < BANDS; band++) {
          float x = sample;
          for (int s = 0; s < 2; s++) {
            float y = c[s][0][band] * x + z1[s][band];
            z1[s][band] = c[s][1][band] * x + z2[s][band] - c[s][3][band] * y;
            z2[s][band] = c[s][2][band] * x - c[s][4][band] * y;
            x = y;
          }
          powers[band] += x * x;
        }
      }
#pragma omp simd
      for (int band = 0; band < BANDS; band++)
        levels[frame * BANDS + band] = (float)(10 / M_LN10) * logf(powers[band] / FRAME + 1e-10f);
    }
  }
}
