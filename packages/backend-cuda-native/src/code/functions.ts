/** The operations that take more than one expression, or whose C++ is undefined where ours is not. */

const INLINE = 'static __device__ __forceinline__';

function ordered(type: 'float' | 'double', name: 'min' | 'max'): string {
  const [bits, value] =
    type === 'float'
      ? ['__float_as_int', '__int_as_float']
      : ['__double_as_longlong', '__longlong_as_double'];
  const [wins, merge] = name === 'min' ? ['<', '|'] : ['>', '&'];
  return `  // Equal numbers may be zeros of two signs.
  if (a == b) return ${value}(${bits}(a) ${merge} ${bits}(b));
  return a ${wins} b || a != a ? a : b;`;
}

function orderedFloat(name: 'min' | 'max'): string {
  return `${INLINE} float ${name}_f32(float a, float b) {
#if __CUDA_ARCH__ >= 800
  float result;
  asm("${name}.NaN.f32 %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b));
  return result;
#else
${ordered('float', name)}
#endif
}`;
}

function orderedDouble(name: 'min' | 'max'): string {
  return `${INLINE} double ${name}_f64(double a, double b) {\n${ordered('double', name)}\n}`;
}

/** The instruction saturates. It takes an f32 NaN to 0, but not an f64 one. */
function saturating(name: string, to: 's32' | 'u32', from: 'f32' | 'f64'): string {
  const [type, register, result] =
    from === 'f32' ? ['float', 'f', 'result'] : ['double', 'd', 'a == a ? result : 0'];
  return `${INLINE} int ${name}(${type} a) {
  int result;
  asm("cvt.rzi.${to}.${from} %0, %1;" : "=r"(result) : "${register}"(a));
  return ${result};
}`;
}

const FUNCTIONS = {
  div_i32: `${INLINE} int div_i32(int a, int b) {
  return b == 0 ? 0 : b == -1 ? (int)(0u - a) : a / b;
}`,
  rem_i32: `${INLINE} int rem_i32(int a, int b) { return b == 0 || b == -1 ? 0 : a % b; }`,
  div_u32: `${INLINE} int div_u32(unsigned a, unsigned b) { return b == 0 ? 0 : a / b; }`,
  rem_u32: `${INLINE} int rem_u32(unsigned a, unsigned b) { return b == 0 ? 0 : a % b; }`,
  min_f32: orderedFloat('min'),
  max_f32: orderedFloat('max'),
  min_f64: orderedDouble('min'),
  max_f64: orderedDouble('max'),
  f32_to_i32: saturating('f32_to_i32', 's32', 'f32'),
  f32_to_u32: saturating('f32_to_u32', 'u32', 'f32'),
  f64_to_i32: saturating('f64_to_i32', 's32', 'f64'),
  f64_to_u32: saturating('f64_to_u32', 'u32', 'f64'),
  wrap_f32: `${INLINE} int wrap_f32(float a) {
  if (fabsf(a) < 0x1p31f) return (int)a;
  return fabsf(a) < 0x1p63f ? (int)(long long)a : 0;
}`,
  wrap_f64: `${INLINE} int wrap_f64(double a) {
  if (fabs(a) < 0x1p63) return (int)(long long)a;
  const double rest = a - floor(a * 0x1p-32) * 0x1p32;
  return rest == rest ? (int)(unsigned)rest : 0;
}`,
  from_half: `${INLINE} float from_half(unsigned short bits) {
  float result;
  asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(bits));
  return result;
}`,
  to_half: `${INLINE} unsigned short to_half(float a) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(a));
  return bits;
}`,
  atomic_add_f32: `${INLINE} float atomic_add_f32(float* element, float value) {
  // In global memory the instruction takes subnormals for zeros, which changes no sum with a term this large.
  if (!(fabsf(value) < 0x1p-100f)) return atomicAdd(element, value);
  int* const word = (int*)element;
  for (int seen = atomicOr(word, 0);;) {
    const int sum = __float_as_int(__int_as_float(seen) + value);
    const int found = sum == seen ? seen : atomicCAS(word, seen, sum);
    if (found == seen) return __int_as_float(seen);
    seen = found;
  }
}`,
  atomic_update: `template <typename Float, typename Word, Float (*combine)(Float, Float)>
${INLINE} Float atomic_update(Float* element, Float value) {
  union { Word word; Float number; } seen, next;
  for (seen.word = atomicOr((Word*)element, (Word)0);;) {
    next.number = combine(seen.number, value);
    const Word found = next.word == seen.word ? seen.word : atomicCAS((Word*)element, seen.word, next.word);
    if (found == seen.word) return seen.number;
    seen.word = found;
  }
}`,
  load_or_zero: `template <typename Element>
${INLINE} Element load_or_zero(const Element* array, unsigned index, unsigned length) {
  // Loads that need no branch are started together.
  const Element value = array[index < length ? index : 0];
  return index < length ? value : (Element)0;
}`,
  spans: `${INLINE} bool spans(int first, int end, int scale, int offset, unsigned length) {
  const unsigned long long a = (long long)first * scale + offset, b = (end - 1ll) * scale + offset;
  return first >= end || (a < length && b < length);
}`,
  report_failure: `${INLINE} void report_failure(volatile unsigned long long* refusal, unsigned tag, unsigned site) {
  if (*refusal == 0) *refusal = (unsigned long long)site << 32 | tag;
}`,
  Vector: `template <typename Element, int WIDTH>
struct alignas(sizeof(Element) * WIDTH) Vector {
  Element at[WIDTH];
};`,
} as const;

export type FunctionName = keyof typeof FUNCTIONS;

/** Remembers the functions that one kernel uses, so that it defines no others. */
export class Functions {
  readonly #used = new Set<FunctionName>();

  use(name: FunctionName): FunctionName {
    this.#used.add(name);
    return name;
  }

  call(name: FunctionName, ...args: readonly string[]): string {
    return `${this.use(name)}(${args.join(', ')})`;
  }

  definitions(): string[] {
    return [...this.#used].map((name) => FUNCTIONS[name]);
  }
}
