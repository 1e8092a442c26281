#include "vectors.h"

enum { SIDE = 16, CELLS = SIDE * SIDE * SIDE, REACH = 2, PADDING = 16 };

typedef struct {
  float *x, *y, *z, *density;
} Fields;

static Fields fields_in(float* memory, int length) {
  return (Fields){memory, memory + length, memory + 2 * length, memory + 3 * length};
}

static int cell_of(Vec3 p) {
  return ((int)(p.z / REACH) * SIDE + (int)(p.y / REACH)) * SIDE + (int)(p.x / REACH);
}

/* Copies the particles of the 27 cells round one, which lie in nine runs, and pads them with distant ones. */
static int gather(int cell, const int* starts, Fields all, Fields near) {
  int cx = cell % SIDE, cy = cell / SIDE % SIDE, cz = cell / (SIDE * SIDE), count = 0;
  for (int z = max(cz - 1, 0); z <= min(cz + 1, SIDE - 1); z++) {
    for (int y = max(cy - 1, 0); y <= min(cy + 1, SIDE - 1); y++) {
      const int* row = starts + (z * SIDE + y) * SIDE;
      int first = row[max(cx - 1, 0)], length = row[min(cx + 2, SIDE)] - first,
          bytes = length * sizeof(float);
      memcpy(near.x + count, all.x + first, bytes);
      memcpy(near.y + count, all.y + first, bytes);
      memcpy(near.z + count, all.z + first, bytes);
      memcpy(near.density + count, all.density + first, bytes);
      count += length;
    }
  }
  for (; count % PADDING; count++) near.x[count] = near.y[count] = near.z[count] = near.density[count] = 1e3f;
  return count;
}

static float density_at(Vec3 p, Fields near, int count) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int j = 0; j < count; j++) {
    float dx = p.x - near.x[j], dy = p.y - near.y[j], dz = p.z - near.z[j];
    float overlap = max_float(REACH * REACH - (dx * dx + dy * dy + dz * dz), 0);
    sum += overlap * overlap * overlap;
  }
  return 0.003f * sum;
}

/* A particle does not push itself, as its offset is zero. */
static Vec3 push_at(Vec3 p, float density, Fields near, int count) {
  float x = 0, y = 0, z = 0;
#pragma omp simd reduction(+ : x, y, z)
  for (int j = 0; j < count; j++) {
    float dx = p.x - near.x[j], dy = p.y - near.y[j], dz = p.z - near.z[j];
    float distance = sqrtf(1e-20f + dx * dx + dy * dy + dz * dz), gap = max_float(REACH - distance, 0);
    float strength = (density + near.density[j] - 1) * gap * gap / (near.density[j] * distance);
    x += strength * dx, y += strength * dy, z += strength * dz;
  }
  return (Vec3){x, y, z};
}

void run(int n, const Vec3* positions, Vec3* pushes) {
  int starts[CELLS + 2] = {0}, *order = SCRATCH(int, n), room = n + PADDING;
  float *densities = SCRATCH(float, n), *copies = SCRATCH(float, 4L * room * omp_get_max_threads());
  Fields all = fields_in(SCRATCH(float, 4 * n), n);
  for (int i = 0; i < n; i++) starts[cell_of(positions[i]) + 2]++;
  for (int cell = 2; cell < CELLS + 2; cell++) starts[cell] += starts[cell - 1];
  for (int i = 0; i < n; i++) {
    int place = starts[cell_of(positions[i]) + 1]++;
    order[place] = i;
    all.x[place] = positions[i].x, all.y[place] = positions[i].y, all.z[place] = positions[i].z;
  }
#pragma omp parallel firstprivate(all)
  {
    Fields near = fields_in(copies + 4L * room * omp_get_thread_num(), room);
#pragma omp for
    for (int cell = 0; cell < CELLS; cell++) {
      int count = gather(cell, starts, all, near);
      for (int i = starts[cell]; i < starts[cell + 1]; i++)
        densities[i] = density_at((Vec3){all.x[i], all.y[i], all.z[i]}, near, count);
    }
    all.density = densities;
#pragma omp for
    for (int cell = 0; cell < CELLS; cell++) {
      int count = gather(cell, starts, all, near);
      for (int i = starts[cell]; i < starts[cell + 1]; i++)
        pushes[order[i]] = push_at((Vec3){all.x[i], all.y[i], all.z[i]}, densities[i], near, count);
    }
  }
}
