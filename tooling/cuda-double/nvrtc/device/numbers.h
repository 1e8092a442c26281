// CUDA's maths functions and casts of bits, and the PTX instructions that inline assembly may name.

// These are the host's, so they may differ from CUDA's in the last places unless IEEE 754 fixes them.
#define FROM_HOST(name, ...)                             \
  extern "C" float name##f(__VA_ARGS__(float)) noexcept; \
  extern "C" double name(__VA_ARGS__(double)) noexcept;  \
  float name(__VA_ARGS__(float)) noexcept __asm__(#name "f");
#define ONE(Type) Type
#define TWO(Type) Type, Type
#define THREE(Type) Type, Type, Type
// clang-format off
FROM_HOST(fabs, ONE) FROM_HOST(floor, ONE) FROM_HOST(ceil, ONE) FROM_HOST(trunc, ONE) FROM_HOST(rint, ONE)
FROM_HOST(round, ONE) FROM_HOST(sqrt, ONE) FROM_HOST(cbrt, ONE) FROM_HOST(exp, ONE) FROM_HOST(exp2, ONE)
FROM_HOST(expm1, ONE) FROM_HOST(log, ONE) FROM_HOST(log2, ONE) FROM_HOST(log10, ONE) FROM_HOST(log1p, ONE)
FROM_HOST(sin, ONE) FROM_HOST(cos, ONE) FROM_HOST(tan, ONE) FROM_HOST(asin, ONE) FROM_HOST(acos, ONE)
FROM_HOST(atan, ONE) FROM_HOST(sinh, ONE) FROM_HOST(cosh, ONE) FROM_HOST(tanh, ONE) FROM_HOST(erf, ONE)
FROM_HOST(erfc, ONE) FROM_HOST(atan2, TWO) FROM_HOST(pow, TWO) FROM_HOST(hypot, TWO) FROM_HOST(fmod, TWO)
FROM_HOST(fmin, TWO) FROM_HOST(fmax, TWO) FROM_HOST(copysign, TWO) FROM_HOST(fma, THREE)
// clang-format on
#undef FROM_HOST
#undef ONE
#undef TWO
#undef THREE

                            inline float rsqrtf(float a) {
  return 1 / sqrtf(a);
}
inline double rsqrt(double a) { return 1 / sqrt(a); }
inline float __expf(float a) { return expf(a); }
inline float __logf(float a) { return logf(a); }
inline float __sinf(float a) { return sinf(a); }
inline float __cosf(float a) { return cosf(a); }
inline float __fdividef(float a, float b) { return a / b; }

inline int abs(int a) { return a < 0 ? -a : a; }
inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a > b ? a : b; }
inline unsigned min(unsigned a, unsigned b) { return a < b ? a : b; }
inline unsigned max(unsigned a, unsigned b) { return a > b ? a : b; }
inline unsigned min(int a, unsigned b) { return min(unsigned(a), b); }
inline unsigned max(int a, unsigned b) { return max(unsigned(a), b); }
inline unsigned min(unsigned a, int b) { return min(a, unsigned(b)); }
inline unsigned max(unsigned a, int b) { return max(a, unsigned(b)); }
inline float min(float a, float b) { return fminf(a, b); }
inline float max(float a, float b) { return fmaxf(a, b); }
inline int __clz(int a) { return a == 0 ? 32 : __builtin_clz(a); }
inline int __ffs(int a) { return a == 0 ? 0 : 32 - __clz(a & (0u - a)); }
inline unsigned __brev(unsigned a) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; bit++) reversed |= (a >> bit & 1) << (31 - bit);
  return reversed;
}
inline int __mulhi(int a, int b) { return (long long)a * b >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
inline int __popc(unsigned a) { return a == 0 ? 0 : 1 + __popc(a & (a - 1)); }

UNWATCHED inline int __float_as_int(float a) { return __builtin_bit_cast(int, a); }
UNWATCHED inline unsigned __float_as_uint(float a) { return __builtin_bit_cast(unsigned, a); }
UNWATCHED inline float __int_as_float(int a) { return __builtin_bit_cast(float, a); }
UNWATCHED inline float __uint_as_float(unsigned a) { return __builtin_bit_cast(float, a); }
UNWATCHED inline long long __double_as_longlong(double a) { return __builtin_bit_cast(long long, a); }
UNWATCHED inline double __longlong_as_double(long long a) { return __builtin_bit_cast(double, a); }
inline int __double2hiint(double a) { return int(__double_as_longlong(a) >> 32); }
inline int __double2loint(double a) { return int(__double_as_longlong(a)); }
inline double __hiloint2double(int high, int low) {
  return __longlong_as_double(static_cast<unsigned long long>(high) << 32 | unsigned(low));
}

template <typename Element>
Element __ldg(const Element* address) {
  return *address;
}

// `asm("a.b %0, %1;" ...)` becomes `ptx::a_b(operand 0, operand 1)`.
namespace cuda_double::ptx {

constexpr int kCanonicalNaN = 0x7fffffff;

inline int Saturate(double a, double low, double high, int for_nan) {
  return a != a ? for_nan : int(static_cast<long long>(a < low ? low : a > high ? high : a));
}

inline void cvt_rzi_s32_f32(int& result, float a) { result = Saturate(a, -0x1p31, 0x1p31 - 1, 0); }
inline void cvt_rzi_u32_f32(int& result, float a) { result = Saturate(a, 0, 0x1p32 - 1, 0); }
inline void cvt_rzi_s32_f64(int& result, double a) { result = Saturate(a, -0x1p31, 0x1p31 - 1, 1u << 31); }
inline void cvt_rzi_u32_f64(int& result, double a) { result = Saturate(a, 0, 0x1p32 - 1, 1u << 31); }

// In this order -0 is below 0.
inline int Rank(float a) {
  return __float_as_int(a) < 0 ? __float_as_int(a) ^ 0x7fffffff : __float_as_int(a);
}

inline void min_NaN_f32(float& result, float a, float b) {
  result = a != a || b != b ? __int_as_float(kCanonicalNaN) : Rank(a) < Rank(b) ? a : b;
}

inline void max_NaN_f32(float& result, float a, float b) {
  result = a != a || b != b ? __int_as_float(kCanonicalNaN) : Rank(a) > Rank(b) ? a : b;
}

inline void cvt_f32_f16(float& result, unsigned short bits) {
  const int magnitude = bits & 0x7fff;
  if (magnitude > 0x7c00) {
    result = __int_as_float(kCanonicalNaN);
    return;
  }
  const float size = magnitude == 0x7c00 ? __builtin_huge_valf() : __int_as_float(magnitude << 13) * 0x1p112f;
  result = bits >> 15 ? -size : size;
}

inline void cvt_rn_f16_f32(unsigned short& bits, float a) {
  const int sign = __float_as_uint(a) >> 31 << 15;
  if (!(fabsf(a) < 65520)) {
    bits = a != a ? 0x7fff : sign | 0x7c00;
    return;
  }
  const int exponent = max((__float_as_int(fabsf(a)) >> 23) - 127, -14);
  const float units = rintf(fabsf(a) * __int_as_float((127 + 10 - exponent) << 23));
  bits = sign | (((exponent + 14) << 10) + int(units));
}

}  // namespace cuda_double::ptx
