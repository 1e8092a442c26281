#include "program.h"

INLINE float relax(float f, float weight, float along, float base, float omega) {
  return f + omega * (weight * (base + along * (3 + 4.5f * along)) - f);
}

/* `below`, `row` and `above` are the offsets of three rows, and `west`, `x` and `east` are columns. */
INLINE void update(long n, long below, long row, long above, long west, long x, long east, float omega,
                   int solid, const float* restrict src, float* restrict dst) {
  float f0 = src[row + x], f1 = src[n + row + west], f2 = src[2 * n + below + x];
  float f3 = src[3 * n + row + east], f4 = src[4 * n + above + x], f5 = src[5 * n + below + west];
  float f6 = src[6 * n + below + east], f7 = src[7 * n + above + east], f8 = src[8 * n + above + west];
  float density = f0 + f1 + f2 + f3 + f4 + f5 + f6 + f7 + f8, inverse = 1 / density;
  float ux = (f1 - f3 + f5 - f6 - f7 + f8) * inverse, uy = (f2 - f4 + f5 + f6 - f7 - f8) * inverse;
  float base = 1 - 1.5f * (ux * ux + uy * uy), side = density * (1.f / 9), corner = density * (1.f / 36);
  float* out = dst + row + x;
  out[0] = solid ? f0 : relax(f0, 4 * side, 0, base, omega);
  out[n] = solid ? f3 : relax(f1, side, ux, base, omega);
  out[2 * n] = solid ? f4 : relax(f2, side, uy, base, omega);
  out[3 * n] = solid ? f1 : relax(f3, side, -ux, base, omega);
  out[4 * n] = solid ? f2 : relax(f4, side, -uy, base, omega);
  out[5 * n] = solid ? f7 : relax(f5, corner, ux + uy, base, omega);
  out[6 * n] = solid ? f8 : relax(f6, corner, uy - ux, base, omega);
  out[7 * n] = solid ? f5 : relax(f7, corner, -ux - uy, base, omega);
  out[8 * n] = solid ? f6 : relax(f8, corner, ux - uy, base, omega);
}

void run(int w, int h, int steps, float omega, const uint8_t* solid, const float* start, float* end) {
  long n = w * h;
  float* spare = SCRATCH(float, 9 * n);
  const float* src = start;
  for (int step = 0; step < steps; step++) {
    float* dst = (steps - step) % 2 ? end : spare;
#pragma omp parallel for
    for (int y = 0; y < h; y++) {
      long below = (y + h - 1) % h * w, row = y * w, above = (y + 1) % h * w;
      /* With bytes in it, GCC would run the main loop four vectors at a time, and spill. */
      int is_solid[w];
      for (int x = 0; x < w; x++) is_solid[x] = solid[row + x];
      update(n, below, row, above, w - 1, 0, 1, omega, is_solid[0], src, dst);
#pragma omp simd
      for (int x = 1; x < w - 1; x++)
        update(n, below, row, above, x - 1, x, x + 1, omega, is_solid[x], src, dst);
      update(n, below, row, above, w - 2, w - 1, 0, omega, is_solid[w - 1], src, dst);
    }
    src = dst;
  }
}
