#include "program.h"

enum { SLOT = 16, BATCH = 64 };

/* A batch of words lies across lanes of bytes. Each takes its distance from the row at which it ends. */
static void measure(const uint8_t letters[restrict SLOT][BATCH], int longest, const uint8_t* restrict query,
                    uint8_t* restrict distances) {
  uint8_t rows[2][SLOT][BATCH];
  int length = query[0];
  for (int j = 0; j <= length; j++) memset(rows[0][j], j, BATCH);
  for (int i = 1; i <= longest; i++) {
    uint8_t(*above)[BATCH] = rows[~i & 1], (*row)[BATCH] = rows[i & 1];
    memset(row[0], i, BATCH);
    for (int j = 1; j <= length; j++) {
#pragma omp simd
      for (int w = 0; w < BATCH; w++)
        row[j][w] =
            min_byte(min_byte(above[j][w], row[j - 1][w]) + 1, above[j - 1][w] + (letters[i][w] != query[j]));
    }
#pragma omp simd
    for (int w = 0; w < BATCH; w++) distances[w] |= -(letters[0][w] == (uint8_t)i) & row[length][w];
  }
}

void run(int n, int count, const uint8_t* words, const uint8_t* queries, uint8_t* distances, int* nearest) {
#pragma omp parallel for
  for (int first = 0; first < n; first += BATCH) {
    uint8_t letters[SLOT][BATCH] = {0};
    int size = min(BATCH, n - first), longest = 0;
    for (int w = 0; w < size; w++)
      for (int i = 0; i < SLOT; i++) letters[i][w] = words[(first + w) * SLOT + i];
    for (int w = 0; w < BATCH; w++) longest = max(longest, letters[0][w]);
    for (int query = 0; query < count; query++) {
      uint8_t found[BATCH] = {0};
      measure(letters, longest, queries + query * SLOT, found);
      memcpy(distances + query * n + first, found, size);
    }
  }
#pragma omp parallel for
  for (int query = 0; query < count; query++) {
    int best = INT32_MAX;
    for (int word = 0; word < n; word++) best = min(best, distances[query * n + word] << 24 | word);
    nearest[query] = best;
  }
}
