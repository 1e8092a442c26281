#include "program.h"

void run(int nx, int ny, int nz, int steps, const float* courant, const float* start, float* pressure) {
  long plane = nx * ny;
  float* spare = SCRATCH(float, plane* nz);
#pragma omp parallel
  {
#pragma omp for
    for (int z = 0; z < nz; z++) {
      memcpy(pressure + z * plane, start + z * plane, plane * sizeof(float));
      memcpy(spare + z * plane, start + z * plane, plane * sizeof(float));
    }
    for (int step = 0; step < steps; step++) {
      float* restrict other = (steps - step) % 2 ? pressure : spare;
      const float* restrict now = other == pressure ? spare : pressure;
#pragma omp for
      for (int z = 1; z < nz - 1; z++) {
        for (int y = 1; y < ny - 1; y++) {
          long row = z * plane + y * nx;
#pragma omp simd
          for (long i = row + 1; i < row + nx - 1; i++) {
            float sides =
                now[i - 1] + now[i + 1] + now[i - nx] + now[i + nx] + now[i - plane] + now[i + plane];
            other[i] = 2 * now[i] - other[i] + courant[i] * (sides - 6 * now[i]);
          }
        }
      }
    }
  }
}
