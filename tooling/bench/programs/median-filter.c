#include "program.h"

INLINE uint8_t least(uint8_t a, uint8_t b, uint8_t c) { return min_byte(min_byte(a, b), c); }
INLINE uint8_t most(uint8_t a, uint8_t b, uint8_t c) { return max_byte(max_byte(a, b), c); }
INLINE uint8_t middle(uint8_t a, uint8_t b, uint8_t c) {
  return max_byte(min_byte(a, b), min_byte(max_byte(a, b), c));
}

/* The kernel's network. `l`, `i` and `r` are the places of one channel in three neighbouring pixels. */
INLINE uint8_t median(const uint8_t* a, const uint8_t* b, const uint8_t* c, int l, int i, int r) {
  return middle(most(least(a[l], b[l], c[l]), least(a[i], b[i], c[i]), least(a[r], b[r], c[r])),
                middle(middle(a[l], b[l], c[l]), middle(a[i], b[i], c[i]), middle(a[r], b[r], c[r])),
                least(most(a[l], b[l], c[l]), most(a[i], b[i], c[i]), most(a[r], b[r], c[r])));
}

void run(int w, int h, const uint8_t* image, uint8_t* smooth) {
  int n = 3 * w;
#pragma omp parallel for
  for (int y = 0; y < h; y++) {
    const uint8_t *row = image + y * n, *up = y ? row - n : row, *down = y < h - 1 ? row + n : row;
    uint8_t* out = smooth + y * n;
    for (int i = 0; i < 3; i++) out[i] = median(up, row, down, i, i, i + 3);
#pragma omp simd
    for (int i = 3; i < n - 3; i++) out[i] = median(up, row, down, i - 3, i, i + 3);
    for (int i = n - 3; i < n; i++) out[i] = median(up, row, down, i - 3, i, i);
  }
}
