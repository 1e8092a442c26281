#include "program.h"

enum { BUCKETS = 4096, BLOCK = 4096 };

void run(int n, const uint8_t* text, int* counts) {
  /* A zero lies on either side. */
  uint8_t* letters = SCRATCH(uint8_t, n + 2) + 1;
#pragma omp parallel for simd
  for (int i = 0; i < n; i++) {
    uint8_t lower = text[i] | 32;
    letters[i] = (uint8_t)(lower - 'a') < 26 ? lower : 0;
  }
  memset(counts, 0, BUCKETS * sizeof(int));
#pragma omp parallel for reduction(+ : counts[ : BUCKETS])
  for (int first = 0; first < n; first += BLOCK) {
    /* Where a word ends cannot be predicted, so every byte's hash is stored, and those at an end are kept. */
    uint32_t hashes[BLOCK], hash = 0x811c9dc5, words = 0;
    int start = first;
    while (letters[start - 1]) start--;
    for (int i = start, end = min(first + BLOCK, n); i < end; i++) {
      uint32_t inside = -(letters[i] != 0);
      hashes[words] = hash = (hash ^ letters[i]) * 0x01000193;
      words += inside & (letters[i + 1] == 0) & (i >= first);
      hash = (hash & inside) | (0x811c9dc5 & ~inside);
    }
    for (uint32_t word = 0; word < words; word++) counts[hashes[word] % BUCKETS]++;
  }
}
