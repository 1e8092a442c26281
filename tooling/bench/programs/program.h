/* What the C of every whole program shares. Each defines `run`, which takes the program's data in order. */
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* glibc announces its vector functions only under -ffast-math. */
#if defined(__GLIBC__) && defined(__x86_64__) && !defined(__clang__)
float expf(float) __attribute__((simd("notinbranch"), const));
float logf(float) __attribute__((simd("notinbranch"), const));
float cosf(float) __attribute__((simd("notinbranch"), const));
#endif

#define INLINE static inline __attribute__((always_inline))

/* Zeroed memory that the first run takes, and later runs find as it was left. */
#define SCRATCH(type, count)                                      \
  ({                                                              \
    static type* kept;                                            \
    size_t bytes = ((count) * sizeof(type) + 63) / 64 * 64;       \
    if (!kept) kept = memset(aligned_alloc(64, bytes), 0, bytes); \
    kept;                                                         \
  })

INLINE int min(int a, int b) { return a < b ? a : b; }
INLINE int max(int a, int b) { return a > b ? a : b; }
INLINE int clamp(int value, int low, int high) { return min(max(value, low), high); }
INLINE uint8_t min_byte(uint8_t a, uint8_t b) { return a < b ? a : b; }
INLINE uint8_t max_byte(uint8_t a, uint8_t b) { return a > b ? a : b; }

/* One instruction each, where fminf and fmaxf would look for NaN. */
INLINE float min_float(float a, float b) { return a < b ? a : b; }
INLINE float max_float(float a, float b) { return a > b ? a : b; }
