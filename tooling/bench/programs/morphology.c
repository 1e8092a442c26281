#include "program.h"

INLINE uint8_t pick(int erodes, uint8_t a, uint8_t b) { return erodes ? min_byte(a, b) : max_byte(a, b); }

/* The best of each column of five is found once, for the five pixels that see it. */
INLINE void sweep_row(int erodes, int w, int h, int y, const uint8_t* restrict src, uint8_t* restrict out) {
  uint8_t padded[w + 4], *line = padded + 2;
  const uint8_t *a = src + w * max(y - 2, 0), *b = src + w * max(y - 1, 0), *c = src + w * y;
  const uint8_t *d = src + w * min(y + 1, h - 1), *e = src + w * min(y + 2, h - 1);
#pragma omp simd
  for (int x = 0; x < w; x++)
    line[x] = pick(erodes, pick(erodes, a[x], b[x]), pick(erodes, c[x], pick(erodes, d[x], e[x])));
  line[-2] = line[-1] = line[0];
  line[w + 1] = line[w] = line[w - 1];
#pragma omp simd
  for (int x = 0; x < w; x++)
    out[x] = pick(erodes, pick(erodes, line[x - 2], line[x - 1]),
                  pick(erodes, line[x], pick(erodes, line[x + 1], line[x + 2])));
}

void run(int w, int h, const uint8_t* image, uint8_t* peaks) {
  uint8_t* eroded = SCRATCH(uint8_t, w* h);
#pragma omp parallel for
  for (int y = 0; y < h; y++) sweep_row(1, w, h, y, image, eroded + y * w);
#pragma omp parallel for
  for (int y = 0; y < h; y++) {
    const uint8_t* row = image + y * w;
    uint8_t* out = peaks + y * w;
    sweep_row(0, w, h, y, eroded, out);
#pragma omp simd
    for (int x = 0; x < w; x++) out[x] = max_byte(row[x], out[x]) - out[x];
  }
}
