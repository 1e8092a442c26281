#include "program.h"

static const float WEIGHTS[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

INLINE float filter(const float* const rows[5], int a, int b, int c, int d, int e) {
  float sum = 0;
#pragma GCC unroll 5
  for (int j = 0; j < 5; j++) {
    const float* row = rows[j];
    sum += WEIGHTS[j] * (0.0625f * (row[a] + row[e]) + 0.25f * (row[b] + row[d]) + 0.375f * row[c]);
  }
  return sum;
}

static void reduce(int w, int h, const float* fine, float* coarse) {
#pragma omp parallel for
  for (int y = 0; y < h / 2; y++) {
    const float* rows[5];
    for (int j = 0; j < 5; j++) rows[j] = fine + clamp(2 * y + j - 2, 0, h - 1) * w;
    float* restrict out = coarse + y * (w / 2);
    out[0] = filter(rows, 0, 0, 0, 1, 2);
#pragma omp simd
    for (int x = 1; x < w / 2 - 1; x++)
      out[x] = filter(rows, 2 * x - 2, 2 * x - 1, 2 * x, 2 * x + 1, 2 * x + 2);
    out[w / 2 - 1] = filter(rows, w - 4, w - 3, w - 2, w - 1, w - 1);
  }
}

INLINE void blend_pair(const float* top, const float* bottom, int x, int next, const float* in, float* out) {
  float here = top[x] + bottom[x], there = top[next] + bottom[next];
  out[2 * x] = 0.4f * in[2 * x] + 0.3f * here;
  out[2 * x + 1] = 0.4f * in[2 * x + 1] + 0.15f * (here + there);
}

static void expand(int w, int h, const float* coarse, const float* fine, float* blended) {
  int half = w / 2;
#pragma omp parallel for
  for (int y = 0; y < h; y++) {
    const float *top = coarse + y / 2 * half, *bottom = coarse + min((y + 1) / 2, h / 2 - 1) * half;
    const float* in = fine + y * w;
    float* out = blended + y * w;
#pragma omp simd
    for (int x = 0; x < half - 1; x++) blend_pair(top, bottom, x, x + 1, in, out);
    blend_pair(top, bottom, half - 1, half - 1, in, out);
  }
}

void run(int w, int h, int levels, float* image, float* bloom) {
  float *down[levels + 1], *up[levels + 1], *spare = SCRATCH(float, w* h);
  down[0] = image;
  up[0] = bloom;
  for (int l = 1; l <= levels; l++) {
    int n = (w * h) >> (2 * l);
    down[l] = spare;
    up[l] = l == levels ? spare : spare + n;
    spare += 2 * n;
  }
  for (int l = 0; l < levels; l++) reduce(w >> l, h >> l, down[l], down[l + 1]);
  for (int l = levels - 1; l >= 0; l--) expand(w >> l, h >> l, up[l + 1], down[l], up[l]);
}
