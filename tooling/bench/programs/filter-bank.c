#include "program.h"

enum { BANDS = 32, FRAME = 128 };

/* The bands are in the lanes. */
void run(int tracks, int frames, const float* coefficients, const int16_t* samples, float* levels) {
#pragma omp parallel for
  for (int track = 0; track < tracks; track++) {
    float c[2][5][BANDS], z1[2][BANDS] = {0}, z2[2][BANDS] = {0};
    for (int i = 0; i < 10 * BANDS; i++) c[i / 5 % 2][i % 5][i / 10] = coefficients[i];
    for (int frame = track * frames; frame < (track + 1) * frames; frame++) {
      float powers[BANDS], in[FRAME];
      for (int i = 0; i < FRAME; i++) in[i] = samples[frame * FRAME + i] * (1.f / 32768);
#pragma omp simd
      for (int band = 0; band < BANDS; band++) {
        float p1 = z1[0][band], p2 = z2[0][band], q1 = z1[1][band], q2 = z2[1][band], power = 0;
        for (int i = 0; i < FRAME; i++) {
          float x = in[i], y = c[0][0][band] * x + p1, out = c[1][0][band] * y + q1;
          p1 = c[0][1][band] * x + p2 - c[0][3][band] * y;
          p2 = c[0][2][band] * x - c[0][4][band] * y;
          q1 = c[1][1][band] * y + q2 - c[1][3][band] * out;
          q2 = c[1][2][band] * y - c[1][4][band] * out;
          power += out * out;
        }
        z1[0][band] = p1, z2[0][band] = p2, z1[1][band] = q1, z2[1][band] = q2, powers[band] = power;
      }
#pragma omp simd
      for (int band = 0; band < BANDS; band++)
        levels[frame * BANDS + band] = (float)(10 / M_LN10) * logf(powers[band] / FRAME + 1e-10f);
    }
  }
}
