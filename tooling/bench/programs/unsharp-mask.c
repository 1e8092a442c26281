#include "program.h"

/* Every sum fits 16 bits, so the blur runs in lanes of that width. A row is blurred down, then across. */
void run(int w, int h, const uint8_t* image, uint8_t* sharp) {
  int n = 4 * w;
#pragma omp parallel for
  for (int y = 0; y < h; y++) {
    uint16_t padded[n + 16], *line = padded + 8;
    const uint8_t *a = image + n * max(y - 2, 0), *b = image + n * max(y - 1, 0), *c = image + n * y;
    const uint8_t *d = image + n * min(y + 1, h - 1), *e = image + n * min(y + 2, h - 1);
    uint8_t* out = sharp + n * y;
#pragma omp simd
    for (int i = 0; i < n; i++) line[i] = a[i] + e[i] + 4 * (b[i] + d[i]) + 6 * c[i];
    for (int i = 0; i < 8; i++) {
      line[i - 8] = line[i & 3];
      line[n + i] = line[n - 4 + (i & 3)];
    }
#pragma omp simd
    for (int i = 0; i < n; i++) {
      uint16_t sum = line[i - 8] + line[i + 8] + 4 * (line[i - 4] + line[i + 4]) + 6 * line[i] + 128;
      int16_t detail = c[i] - (sum >> 8), tripled = 3 * detail, value = c[i] + (tripled >> 1);
      value = value < 0 ? 0 : value;
      value = value > 255 ? 255 : value;
      out[i] = (uint16_t)(detail + 2) < 5 ? c[i] : value;
    }
  }
}
