#include "vectors.h"

enum { BONES = 64 };

typedef float Column __attribute__((vector_size(16)));

void run(int n, int faces, const Vec3* bones, const uint8_t* joints, const float* weights, const Vec3* rest,
         const uint32_t* corners, Vec3* posed, Vec3* normals) {
  Column columns[4 * BONES];
  for (int i = 0; i < 4 * BONES; i++) columns[i] = (Column){bones[i].x, bones[i].y, bones[i].z};
#pragma omp parallel for
  for (int vertex = 0; vertex < n; vertex++) {
    Vec3 p = rest[vertex];
    Column sum = {0};
    for (int k = 4 * vertex; k < 4 * vertex + 4; k++) {
      const Column* m = columns + 4 * joints[k];
      sum += weights[k] * (m[3] + m[0] * p.x + m[1] * p.y + m[2] * p.z);
    }
    posed[vertex] = (Vec3){sum[0], sum[1], sum[2]};
  }
  /* Each thread owns a run of vertices, and skips the faces that have none of them, so it needs no atomics.
   */
#pragma omp parallel
  {
    long part = omp_get_thread_num(), parts = omp_get_num_threads();
    uint32_t first = n * part / parts, owned = n * (part + 1) / parts - first;
    memset(normals + first, 0, owned * sizeof(Vec3));
    for (int face = 0; face < faces; face++) {
      uint32_t a = corners[3 * face], b = corners[3 * face + 1], c = corners[3 * face + 2];
      if (a - first >= owned && b - first >= owned && c - first >= owned) continue;
      Vec3 normal = cross(minus(posed[b], posed[a]), minus(posed[c], posed[a]));
      if (a - first < owned) normals[a] = plus(normals[a], normal);
      if (b - first < owned) normals[b] = plus(normals[b], normal);
      if (c - first < owned) normals[c] = plus(normals[c], normal);
    }
    for (Vec3 *normal = normals + first, *end = normal + owned; normal < end; normal++)
      *normal = normalised(*normal);
  }
}
