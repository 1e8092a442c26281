#include "vectors.h"

enum { MAX_NEIGHBOURS = 64 };

/* The neighbours are gathered first, so that the arithmetic runs on whole vectors. Padding is out of range.
 */
static Vec3 force_on(Vec3 own, int count, const int* neighbours, const Vec3* positions) {
  float xs[MAX_NEIGHBOURS], ys[MAX_NEIGHBOURS], zs[MAX_NEIGHBOURS], fx = 0, fy = 0, fz = 0;
  int padded = (count + 7) & ~7;
  for (int k = 0; k < count; k++) {
    Vec3 other = positions[neighbours[k]];
    xs[k] = other.x, ys[k] = other.y, zs[k] = other.z;
  }
  for (int k = count; k < padded; k++) xs[k] = ys[k] = zs[k] = 1e3f;
#pragma omp simd reduction(+ : fx, fy, fz)
  for (int k = 0; k < padded; k++) {
    float dx = own.x - xs[k], dy = own.y - ys[k], dz = own.z - zs[k], r2 = dx * dx + dy * dy + dz * dz;
    float inverse2 = 1 / r2, inverse6 = inverse2 * inverse2 * inverse2;
    float push = r2 < 6.25f ? 24 * inverse2 * inverse6 * (2 * inverse6 - 1) + 0.0156f : 0;
    fx += push * dx, fy += push * dy, fz += push * dz;
  }
  return (Vec3){fx, fy, fz};
}

void run(int n, int steps, const int* counts, const int* neighbours, const Vec3* start, Vec3* velocities) {
  const float dt = 0.004f;
  Vec3* positions = SCRATCH(Vec3, n);
  memcpy(positions, start, n * sizeof(Vec3));
  memset(velocities, 0, n * sizeof(Vec3));
#pragma omp parallel
  for (int step = 0; step < steps; step++) {
#pragma omp for
    for (int i = 0; i < n; i++) {
      Vec3 force = force_on(positions[i], counts[i], neighbours + i * MAX_NEIGHBOURS, positions);
      velocities[i] = plus(velocities[i], scaled(force, dt));
    }
#pragma omp for
    for (int i = 0; i < n; i++) positions[i] = plus(positions[i], scaled(velocities[i], dt));
  }
}
