#include "program.h"

enum { BLOCK = 1024 };

/* The three rows round a pixel, whose neighbours are in the columns `left` and `right`. */
INLINE void interpolate(const uint8_t* up, const uint8_t* row, const uint8_t* down, int left, int x,
                        int right, int odd_row, int odd_column, uint8_t* restrict out) {
  uint8_t own = row[x], across = (row[left] + row[right] + 1) >> 1, along = (up[x] + down[x] + 1) >> 1;
  uint8_t sides = (row[left] + row[right] + up[x] + down[x] + 2) >> 2;
  uint8_t corners = (up[left] + up[right] + down[left] + down[right] + 2) >> 2;
  int green = odd_row != odd_column;
  out[3 * x + (odd_row ? 2 : 0)] = green ? across : own;
  out[3 * x + 1] = green ? own : sides;
  out[3 * x + (odd_row ? 0 : 2)] = green ? along : corners;
}

/* GCC interleaves three streams of bytes but not six, so each pixel selects by its column's parity. */
INLINE void interpolate_row(int w, const uint8_t* up, const uint8_t* row, const uint8_t* down, int odd_row,
                            uint8_t* restrict out) {
  interpolate(up, row, down, 1, 0, 1, odd_row, 0, out);
#pragma omp simd
  for (int x = 1; x < w - 1; x++) interpolate(up, row, down, x - 1, x, x + 1, odd_row, x & 1, out);
  interpolate(up, row, down, w - 2, w - 1, w - 2, odd_row, (w - 1) & 1, out);
}

void run(int w, int h, const uint8_t* gamma, const uint8_t* raw, uint8_t* picture) {
  int n = w * h;
  uint8_t* rgb = SCRATCH(uint8_t, 3 * n);
#pragma omp parallel for
  for (int y = 0; y < h; y++) {
    const uint8_t *row = raw + y * w, *up = y ? row - w : row + w, *down = y < h - 1 ? row + w : row - w;
    if (y & 1)
      interpolate_row(w, up, row, down, 1, rgb + 3 * y * w);
    else
      interpolate_row(w, up, row, down, 0, rgb + 3 * y * w);
  }
  /* The look-ups have a loop of their own, so that the matrix is vectorised. */
#pragma omp parallel for
  for (int first = 0; first < n; first += BLOCK) {
    int count = min(BLOCK, n - first);
    uint16_t red[BLOCK], green[BLOCK], blue[BLOCK];
    const uint8_t* in = rgb + 3 * first;
    uint8_t* restrict out = picture + 3 * first;
#pragma omp simd
    for (int i = 0; i < count; i++) {
      int r = in[3 * i], g = in[3 * i + 1], b = in[3 * i + 2];
      red[i] = clamp((410 * r - 102 * g - 52 * b) >> 6, 0, 1023);
      green[i] = clamp(6 * g - r - b, 0, 1023);
      blue[i] = clamp((410 * b - 26 * r - 128 * g) >> 6, 0, 1023);
    }
    for (int i = 0; i < count; i++) {
      out[3 * i] = gamma[red[i]];
      out[3 * i + 1] = gamma[green[i]];
      out[3 * i + 2] = gamma[blue[i]];
    }
  }
}
