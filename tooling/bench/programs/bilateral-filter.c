#include "program.h"

/* A row takes one tap at a time, from a padded copy in floats. */
void run(int w, int h, const uint16_t* image, uint16_t* smooth) {
#pragma omp parallel for
  for (int y = 0; y < h; y++) {
    float centres[w], sums[w], weights[w], padded[w + 4], *line = padded + 2;
    for (int x = 0; x < w; x++) centres[x] = image[y * w + x], sums[x] = weights[x] = 0;
    for (int dy = -2; dy <= 2; dy++) {
      const uint16_t* row = image + clamp(y + dy, 0, h - 1) * w;
      for (int x = 0; x < w; x++) line[x] = row[x];
      line[-2] = line[-1] = line[0];
      line[w + 1] = line[w] = line[w - 1];
      for (int dx = -2; dx <= 2; dx++) {
        float closeness = -0.125f * (dx * dx + dy * dy);
#pragma omp simd
        for (int x = 0; x < w; x++) {
          float gap = line[x + dx] - centres[x], weight = expf(closeness - gap * gap * 1e-6f);
          sums[x] += weight * line[x + dx];
          weights[x] += weight;
        }
      }
    }
    for (int x = 0; x < w; x++) smooth[y * w + x] = (int)(sums[x] / weights[x] + 0.5f);
  }
}
