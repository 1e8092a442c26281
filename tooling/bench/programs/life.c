#include "program.h"

INLINE uint8_t next(const uint8_t* up, const uint8_t* row, const uint8_t* down, int left, int x, int right) {
  uint8_t neighbours = up[left] + up[x] + up[right] + row[left] + row[right];
  neighbours += down[left] + down[x] + down[right];
  return (uint8_t)(neighbours | row[x]) == 3;
}

void run(int w, int h, int steps, const uint8_t* start, uint8_t* cells, int* counts) {
  uint8_t* spare = SCRATCH(uint8_t, w* h);
#pragma omp parallel
  {
    const uint8_t* src = start;
    for (int step = 0; step < steps; step++) {
      uint8_t* dst = (steps - step) % 2 ? cells : spare;
#pragma omp for
      for (int y = 0; y < h; y++) {
        const uint8_t *up = src + (y + h - 1) % h * w, *row = src + y * w, *down = src + (y + 1) % h * w;
        uint8_t* out = dst + y * w;
        out[0] = next(up, row, down, w - 1, 0, 1);
#pragma omp simd
        for (int x = 1; x < w - 1; x++) out[x] = next(up, row, down, x - 1, x, x + 1);
        out[w - 1] = next(up, row, down, w - 2, w - 1, 0);
      }
      src = dst;
    }
#pragma omp for
    for (int y = 0; y < h; y++) {
      int count = 0;
      for (int x = 0; x < w; x++) count += cells[y * w + x];
      counts[y] = count;
    }
  }
}
