#include "program.h"

/* The springs reach from column `left` to column `right`, and from the row above to row `below`. */
INLINE void accelerate(long w, int left, int right, int below, float dt, const float* restrict own,
                       float* restrict velocity) {
  float fx = 0, fy = 0, fz = -9.8f;
#pragma GCC unroll 3
  for (int dy = -1; dy <= below; dy++) {
#pragma GCC unroll 3
    for (int dx = left; dx <= right; dx++) {
      if (!dx && !dy) continue;
      const float* other = own + 3 * (dy * w + dx);
      float x = other[0] - own[0], y = other[1] - own[1], z = other[2] - own[2];
      float tension = 50 - 50 * (dx && dy ? 1.41421356f : 1) / sqrtf(x * x + y * y + z * z);
      fx += tension * x;
      fy += tension * y;
      fz += tension * z;
    }
  }
  velocity[0] = 0.99f * velocity[0] + dt * fx;
  velocity[1] = 0.99f * velocity[1] + dt * fy;
  velocity[2] = 0.99f * velocity[2] + dt * fz;
}

INLINE void accelerate_row(long w, int below, float dt, const float* row, float* velocities) {
  accelerate(w, 0, 1, below, dt, row, velocities);
#pragma omp simd
  for (long x = 1; x < w - 1; x++) accelerate(w, -1, 1, below, dt, row + 3 * x, velocities + 3 * x);
  accelerate(w, -1, 0, below, dt, row + 3 * (w - 1), velocities + 3 * (w - 1));
}

void run(int w, int h, int steps, float dt, const float* start, float* positions) {
  float *velocities = SCRATCH(float, 3 * w * h), floors[3 * w];
  for (int k = 0; k < 3 * w; k++) floors[k] = k % 3 == 2 ? 0 : -INFINITY;
  memcpy(positions, start, 3 * w * h * sizeof(float));
  memset(velocities, 0, 3 * w * h * sizeof(float));
#pragma omp parallel
  for (int step = 0; step < steps; step++) {
#pragma omp for
    for (int y = 1; y < h; y++) {
      if (y < h - 1)
        accelerate_row(w, 1, dt, positions + 3 * y * w, velocities + 3 * y * w);
      else
        accelerate_row(w, 0, dt, positions + 3 * y * w, velocities + 3 * y * w);
    }
#pragma omp for
    for (int y = 0; y < h; y++) {
      float *row = positions + 3 * y * w, *speeds = velocities + 3 * y * w;
#pragma omp simd
      for (int k = 0; k < 3 * w; k++) row[k] = max_float(row[k] + dt * speeds[k], floors[k]);
    }
  }
}
