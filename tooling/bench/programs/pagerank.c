#include "program.h"

void run(int n, int steps, const int* starts, const int* links, const int* degrees, float* ranks) {
  float* shares = SCRATCH(float, n);
  for (int page = 0; page < n; page++) ranks[page] = 1;
  for (int step = 0; step < steps; step++) {
    float stranded = 0;
#pragma omp parallel for simd reduction(+ : stranded)
    for (int page = 0; page < n; page++) {
      float rank = ranks[page];
      shares[page] = rank / max(degrees[page], 1);
      stranded += degrees[page] ? 0 : rank;
    }
    float base = 0.15f + 0.85f * stranded / n;
#pragma omp parallel for
    for (int page = 0; page < n; page++) {
      float sum = 0;
      for (int e = starts[page]; e < starts[page + 1]; e++) {
        sum += shares[links[e]];
        /* Keeps the loop scalar: the lists are too short for GCC's vectors to pay. */
        __asm__("");
      }
      ranks[page] = base + 0.85f * sum;
    }
  }
}
