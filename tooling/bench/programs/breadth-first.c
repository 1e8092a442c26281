#include "program.h"

void run(int n, int levels, const int* starts, const int* links, int* depths) {
  uint8_t *frontier = SCRATCH(uint8_t, n), *visited = SCRATCH(uint8_t, n), *reached = SCRATCH(uint8_t, n);
  memset(frontier, 0, n);
  memset(visited, 0, n);
  memset(depths, -1, n * sizeof(int));
  frontier[0] = visited[0] = 1;
  depths[0] = 0;
#pragma omp parallel
  for (int depth = 1; depth <= levels; depth++) {
#pragma omp for schedule(dynamic)
    for (int first = 0; first < n; first += 4096) {
      const uint8_t *at = frontier + first, *end = frontier + min(first + 4096, n);
      for (; (at = memchr(at, 1, end - at)); at++) {
        int node = at - frontier;
        for (int e = starts[node], last = starts[node + 1]; e < last; e++)
          if (!visited[links[e]]) reached[links[e]] = 1;
      }
    }
#pragma omp for simd
    for (int node = 0; node < n; node++) {
      int is_new = reached[node];
      frontier[node] = is_new;
      visited[node] |= is_new;
      reached[node] = 0;
      depths[node] += -is_new & (depth + 1);
    }
  }
}
