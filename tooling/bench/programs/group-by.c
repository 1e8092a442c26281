#include "program.h"

enum { SLOTS = 1 << 17 };

typedef struct {
  int owner;
  float sum;
} Slot;

INLINE void insert(Slot* table, int key, float value) {
  uint32_t at = key * 0x9e3779b1u >> 15;
  while (table[at].owner != key && table[at].owner) at = (at + 1) % SLOTS;
  table[at].owner = key;
  table[at].sum += value;
}

/* Each thread fills a table of its own, and the tables are merged in pairs. */
void run(int n, const int* keys, const float* values, float* totals) {
  Slot* tables = SCRATCH(Slot, SLOTS * omp_get_max_threads());
#pragma omp parallel
  {
    int thread = omp_get_thread_num(), threads = omp_get_num_threads();
    Slot* own = memset(tables + thread * SLOTS, 0, SLOTS * sizeof(Slot));
#pragma omp for
    for (int i = 0; i < n; i++) insert(own, keys[i], values[i]);
    for (int gap = 1; gap < threads; gap *= 2) {
      if (thread % (2 * gap) == 0 && thread + gap < threads) {
        for (const Slot* slot = own + gap * SLOTS; slot < own + (gap + 1) * SLOTS; slot++)
          if (slot->owner) insert(own, slot->owner, slot->sum);
      }
#pragma omp barrier
    }
#pragma omp for
    for (int at = 0; at < SLOTS; at++)
      if (tables[at].owner) totals[tables[at].owner / 7919] = tables[at].sum;
  }
}
