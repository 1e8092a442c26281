#include "program.h"

void run(int n, const uint8_t* image, uint8_t* even) {
  /* Four histograms, so that equal neighbours do not wait for one another. */
  int counts[4 * 256] = {0};
#pragma omp parallel for reduction(+ : counts)
  for (int i = 0; i < n / 4; i++)
    for (int k = 0; k < 4; k++) counts[256 * k + image[4 * i + k]]++;
  for (int i = n / 4 * 4; i < n; i++) counts[image[i]]++;
  uint8_t table[256];
  long sum = 0;
  for (int grey = 0; grey < 256; grey++) {
    for (int k = 0; k < 4; k++) sum += counts[256 * k + grey];
    table[grey] = sum * 255 / n;
  }
#pragma omp parallel for firstprivate(table)
  for (int i = 0; i < n / 8; i++)
    for (int k = 0; k < 8; k++) even[8 * i + k] = table[image[8 * i + k]];
  for (int i = n / 8 * 8; i < n; i++) even[i] = table[image[i]];
}
