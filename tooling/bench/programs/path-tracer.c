#include "vectors.h"

enum { WIDTH = 192, HEIGHT = 128 };

typedef struct {
  Vec3 corner, edge_u, edge_v;
} Triangle;

typedef struct {
  Vec3 low, high;
} Box;

typedef struct {
  int first, count;
} Node;

typedef struct {
  const Triangle* triangles;
  const Box* boxes;
  const Node* nodes;
} Soup;

INLINE float draw(uint32_t* state) {
  *state = *state * 747796405u + 2891336453u;
  uint32_t word = ((*state >> ((*state >> 28) + 4)) ^ *state) * 277803737u;
  return (((word >> 22) ^ word) >> 8) * 0x1p-24f;
}

INLINE int meets(Box box, Vec3 origin, Vec3 inverse, float limit) {
  Vec3 a = times(minus(box.low, origin), inverse), b = times(minus(box.high, origin), inverse);
  float enters = max_float(max_float(min_float(a.x, b.x), min_float(a.y, b.y)), min_float(a.z, b.z));
  float leaves = min_float(min_float(max_float(a.x, b.x), max_float(a.y, b.y)), max_float(a.z, b.z));
  return (enters <= min_float(leaves, limit)) & (leaves >= 0);
}

INLINE const Triangle* first_hit(Soup soup, Vec3 origin, Vec3 heading, float* nearest) {
  Vec3 inverse = {1 / heading.x, 1 / heading.y, 1 / heading.z};
  const Triangle* struck = NULL;
  int pending[32], depth = 0;
  for (int at = 0;;) {
    if (meets(soup.boxes[at], origin, inverse, *nearest)) {
      Node node = soup.nodes[at];
      if (node.count == 0) {
        at = node.first;
        pending[depth++] = at + 1;
        continue;
      }
      for (const Triangle *t = soup.triangles + node.first, *end = t + node.count; t < end; t++) {
        Vec3 across_v = cross(heading, t->edge_v), offset = minus(origin, t->corner);
        float scale = 1 / dot(t->edge_u, across_v), u = dot(offset, across_v) * scale;
        if (fabsf(u - 0.5f) > 0.5f) continue;
        Vec3 across_u = cross(offset, t->edge_u);
        float v = dot(heading, across_u) * scale, distance = dot(t->edge_v, across_u) * scale;
        if ((v >= 0) & (u + v <= 1) & (distance > 1e-3f) & (distance < *nearest))
          *nearest = distance, struck = t;
      }
    }
    if (depth == 0) return struck;
    at = pending[--depth];
  }
}

static float shade(Soup soup, int x, int y) {
  uint32_t state = y * WIDTH + x;
  float right = x + draw(&state) - WIDTH / 2, up = y + draw(&state) - HEIGHT / 2, carried = 1;
  Vec3 origin = {0, 0, -9}, heading = normalised((Vec3){right, up, HEIGHT});
  for (int bounce = 0; bounce < 4; bounce++, carried *= 0.7f) {
    float nearest = 1e30f;
    const Triangle* struck = first_hit(soup, origin, heading, &nearest);
    if (!struck) return carried * (0.6f + 0.4f * heading.y);
    Vec3 normal = cross(struck->edge_u, struck->edge_v);
    normal = scaled(normalised(normal), copysignf(1, -dot(normal, heading)));
    float z = 2 * draw(&state) - 1, angle = 2 * (float)M_PI * draw(&state), ring = sqrtf(1 - z * z);
    origin = plus(origin, scaled(heading, nearest));
    heading = normalised(plus(normal, (Vec3){ring * cosf(angle), ring * sinf(angle), z}));
  }
  return 0;
}

void run(int rows, const Triangle* triangles, const Box* boxes, const Node* nodes, float* image) {
#pragma omp parallel for schedule(dynamic)
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < WIDTH; x++) image[y * WIDTH + x] = shade((Soup){triangles, boxes, nodes}, x, y);
}
