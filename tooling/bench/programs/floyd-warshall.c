#include "program.h"

void run(int n, const int* roads, int* distances) {
  memcpy(distances, roads, n * n * sizeof(int));
#pragma omp parallel
  for (int k = 0; k < n; k++) {
    const int* onward = distances + k * n;
#pragma omp for
    for (int i = 0; i < n; i++) {
      if (i == k) continue;
      int *row = distances + i * n, first_leg = row[k];
#pragma omp simd
      for (int j = 0; j < n; j++) row[j] = min(row[j], first_leg + onward[j]);
    }
  }
}
