#include "program.h"

#define GAMMA 1.4f

typedef struct {
  float density, px, py, pz, energy, inverse, pressure, fastest;
} Gas;

INLINE Gas gas_in(const float* state, int n, int cell) {
  float density = state[cell], px = state[n + cell], py = state[2 * n + cell], pz = state[3 * n + cell];
  float energy = state[4 * n + cell], inverse = 1 / density;
  float squared = (px * px + py * py + pz * pz) * inverse * inverse;
  float pressure = (GAMMA - 1) * (energy - 0.5f * density * squared);
  float fastest = sqrtf(squared) + sqrtf(GAMMA * pressure * inverse);
  return (Gas){density, px, py, pz, energy, inverse, pressure, fastest};
}

/* Behind a wall is the cell itself, and nothing crosses to it. That leaves the loop with no branch. */
static void sum_fluxes(int n, int first, int end, const int* restrict neighbours,
                       const float* restrict normals, const float* restrict state, float* restrict fluxes) {
#pragma GCC ivdep
  for (int i = first; i < end; i++) {
    Gas own = gas_in(state, n, i);
    float mass = 0, fx = 0, fy = 0, fz = 0, power = 0;
#pragma GCC unroll 4
    for (int face = 0; face < 4; face++) {
      int at = face * n + i, neighbour = neighbours[at];
      float x = normals[at], y = normals[4 * n + at], z = normals[8 * n + at];
      float half = neighbour < 0 ? 0 : 0.5f;
      Gas other = gas_in(state, n, neighbour < 0 ? i : neighbour);
      float viscosity = 0.2f * half * sqrtf(x * x + y * y + z * z) * (own.fastest + other.fastest);
      float a = half * own.inverse * (own.px * x + own.py * y + own.pz * z);
      float b = half * other.inverse * (other.px * x + other.py * y + other.pz * z);
      float out = a + viscosity, in = b - viscosity, pressure = 0.5f * (own.pressure + other.pressure);
      mass += out * own.density + in * other.density;
      fx += out * own.px + in * other.px + pressure * x;
      fy += out * own.py + in * other.py + pressure * y;
      fz += out * own.pz + in * other.pz + pressure * z;
      power += out * own.energy + in * other.energy + a * own.pressure + b * other.pressure;
    }
    fluxes[i] = mass;
    fluxes[n + i] = fx;
    fluxes[2 * n + i] = fy;
    fluxes[3 * n + i] = fz;
    fluxes[4 * n + i] = power;
  }
}

void run(int n, int steps, float dt, const int* neighbours, const float* normals, const float* volumes,
         const float* start, float* state) {
  float* fluxes = SCRATCH(float, 5 * n);
  memcpy(state, start, 5 * n * sizeof(float));
#pragma omp parallel
  for (int step = 0; step < steps; step++) {
#pragma omp for
    for (int first = 0; first < n; first += 1024)
      sum_fluxes(n, first, min(first + 1024, n), neighbours, normals, state, fluxes);
#pragma omp for simd
    for (int i = 0; i < n; i++) {
      float factor = dt / volumes[i];
#pragma GCC unroll 5
      for (int k = 0; k < 5; k++) state[k * n + i] -= factor * fluxes[k * n + i];
    }
  }
}
