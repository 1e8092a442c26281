#include "program.h"

void run(int w, int h, const int* wall, int* costs) {
  int* spare = SCRATCH(int, w);
  memcpy(h % 2 ? costs : spare, wall, w * sizeof(int));
#pragma omp parallel
  for (int y = 1; y < h; y++) {
    const int *above = (h - y) % 2 ? spare : costs, *row = wall + y * w;
    int* out = (h - y) % 2 ? costs : spare;
#pragma omp master
    {
      out[0] = row[0] + min(above[0], above[1]);
      out[w - 1] = row[w - 1] + min(above[w - 2], above[w - 1]);
    }
#pragma omp for simd
    for (int x = 1; x < w - 1; x++) out[x] = row[x] + min(min(above[x - 1], above[x]), above[x + 1]);
  }
}
