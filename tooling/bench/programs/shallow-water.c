#include "program.h"

#define GRAVITY 9.81f

typedef struct {
  float depth, px, py, bed;
} Cell;

/* A sign is -1 where the neighbour is the cell's own image in a wall. */
INLINE void flow(const Cell* own, const Cell* w, const Cell* e, const Cell* s, const Cell* n, float west_sign,
                 float east_sign, float south_sign, float north_sign, float ratio, Cell* restrict out) {
  float wx = west_sign * w->px, ex = east_sign * e->px, sy = south_sign * s->py, ny = north_sign * n->py;
  float wu = wx / w->depth, eu = ex / e->depth, sv = sy / s->depth, nv = ny / n->depth;
  float push_x = 0.5f * (e->depth * e->depth - w->depth * w->depth) + own->depth * (e->bed - w->bed);
  float push_y = 0.5f * (n->depth * n->depth - s->depth * s->depth) + own->depth * (n->bed - s->bed);
  out->depth = 0.25f * (w->depth + e->depth + s->depth + n->depth) - ratio * (ex - wx + ny - sy);
  out->px = 0.25f * (wx + ex + s->px + n->px) -
            ratio * (eu * ex - wu * wx + nv * n->px - sv * s->px + GRAVITY * push_x);
  out->py = 0.25f * (w->py + e->py + sy + ny) -
            ratio * (eu * e->py - wu * w->py + nv * ny - sv * sy + GRAVITY * push_y);
  out->bed = own->bed;
}

void run(int w, int h, int steps, float ratio, const float* start, float* end) {
  Cell* spare = SCRATCH(Cell, w * h);
  const Cell* src = (const Cell*)start;
  for (int step = 0; step < steps; step++) {
    Cell* dst = (steps - step) % 2 ? (Cell*)end : spare;
#pragma omp parallel for
    for (int y = 0; y < h; y++) {
      const Cell *row = src + y * w, *s = y ? row - w : row, *n = y < h - 1 ? row + w : row;
      float south = y ? 1 : -1, north = y < h - 1 ? 1 : -1;
      Cell* out = dst + y * w;
      int last = w - 1;
      flow(row, row, row + 1, s, n, -1, 1, south, north, ratio, out);
#pragma omp simd
      for (long x = 1; x < last; x++)
        flow(row + x, row + x - 1, row + x + 1, s + x, n + x, 1, 1, south, north, ratio, out + x);
      const Cell* edge = row + last;
      flow(edge, edge - 1, edge, s + last, n + last, 1, -1, south, north, ratio, out + last);
    }
    src = dst;
  }
}
