#include "program.h"

INLINE uint32_t pixel(int luma, int u, int v) {
  int l = 298 * (luma - 16) + 128;
  return clamp((l + 409 * v) >> 8, 0, 255) | clamp((l - 100 * u - 208 * v) >> 8, 0, 255) << 8 |
         clamp((l + 516 * u) >> 8, 0, 255) << 16 | 0xff000000;
}

/* Blends two rows, then neighbours within the blend, and rounds the whole row at once. */
static void resize_row(int w, int out_w, float scale, float fy, const uint8_t* restrict top,
                       const uint8_t* restrict bottom, uint8_t* restrict out) {
  typedef float Pixel __attribute__((vector_size(16), may_alias));
  Pixel blend[w + 1], row[out_w];
  for (int i = 0; i < 4 * w; i++) ((float*)blend)[i] = top[i] + fy * (bottom[i] - top[i]);
  blend[w] = blend[w - 1];
  int lefts[out_w];
  float fractions[out_w];
  for (int x = 0; x < out_w; x++) {
    float sx = (x + 0.5f) * scale - 0.5f;
    lefts[x] = sx;
    fractions[x] = sx - lefts[x];
  }
  for (int x = 0; x < out_w; x++) {
    const Pixel* left = blend + lefts[x];
    row[x] = left[0] + fractions[x] * (left[1] - left[0]);
  }
  for (int i = 0; i < 4 * out_w; i++) out[i] = (int)(((float*)row)[i] + 0.5f);
}

void run(int w, int h, int out_w, int out_h, const uint8_t* luma, const uint8_t* chroma, uint8_t* scaled) {
  uint32_t* rgba = SCRATCH(uint32_t, w* h);
  float scale = (float)w / out_w;
#pragma omp parallel for
  for (int y = 0; y < h; y++) {
    const uint8_t *l = luma + y * w, *pairs = chroma + y / 2 * w;
    uint32_t* out = rgba + y * w;
#pragma omp simd
    for (int x = 0; x < w / 2; x++) {
      int u = pairs[2 * x] - 128, v = pairs[2 * x + 1] - 128;
      out[2 * x] = pixel(l[2 * x], u, v);
      out[2 * x + 1] = pixel(l[2 * x + 1], u, v);
    }
  }
#pragma omp parallel for
  for (int y = 0; y < out_h; y++) {
    float sy = (y + 0.5f) * scale - 0.5f;
    int top = sy, bottom = min(top + 1, h - 1);
    resize_row(w, out_w, scale, sy - top, (uint8_t*)(rgba + top * w), (uint8_t*)(rgba + bottom * w),
               scaled + 4 * y * out_w);
  }
}
