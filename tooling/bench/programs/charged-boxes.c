#include "program.h"

enum { PER_BOX = 100, MOST = 27 * PER_BOX + 16 };

typedef struct {
  float x, y, z, w;
} Vec4;

void run(int boxes, const int* counts, const int* adjacent, const Vec4* particles, Vec4* fields) {
#pragma omp parallel for schedule(dynamic)
  for (int box = 0; box < boxes; box++) {
    /* All that the box meets, field by field, and padded to whole vectors with no charge. */
    float xs[MOST], ys[MOST], zs[MOST], charges[MOST];
    int count = 0;
    for (int k = 0; k < counts[box]; k++) {
      const Vec4* others = particles + PER_BOX * adjacent[27 * box + k];
      for (int j = 0; j < PER_BOX; j++, count++)
        xs[count] = others[j].x, ys[count] = others[j].y, zs[count] = others[j].z,
        charges[count] = others[j].w;
    }
    for (; count % 16; count++) xs[count] = ys[count] = zs[count] = charges[count] = 0;
    for (int i = box * PER_BOX; i < (box + 1) * PER_BOX; i++) {
      float x = particles[i].x, y = particles[i].y, z = particles[i].z, fx = 0, fy = 0, fz = 0, sum = 0;
#pragma omp simd reduction(+ : fx, fy, fz, sum)
      for (int j = 0; j < count; j++) {
        float dx = x - xs[j], dy = y - ys[j], dz = z - zs[j];
        float potential = charges[j] * expf(-0.5f * (dx * dx + dy * dy + dz * dz));
        fx += potential * dx, fy += potential * dy, fz += potential * dz, sum += potential;
      }
      fields[i] = (Vec4){fx, fy, fz, sum};
    }
  }
}
