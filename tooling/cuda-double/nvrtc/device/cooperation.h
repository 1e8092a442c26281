// Barriers, warp operations and atomics.

// A barrier is known by the place that calls it.
UNWATCHED inline void __syncthreads() { cuda_double::machine->barrier(__builtin_return_address(0), false); }
UNWATCHED inline int __syncthreads_count(int vote) {
  return cuda_double::machine->barrier(__builtin_return_address(0), vote);
}
inline void __threadfence() {}
inline void __threadfence_block() {}

namespace cuda_double {

inline int Lane() { return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32; }

template <typename Value>
UNWATCHED Value Shuffle(unsigned mask, Value value, unsigned source) {
  static_assert(sizeof value == 4 || sizeof value == 8);
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  bits = machine->warp(WarpOperation::kShuffle, mask, bits, source);
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

// Threads of one launch never run at once, and no two launches that do may share an element.
template <typename Element>
Element Replace(Element* address, Element value) {
  const Element old = *address;
  *address = value;
  return old;
}

UNWATCHED inline bool IsShared(const void* address) { return machine->is_shared(address); }

inline float Flush(float a) { return fabsf(a) < 0x1p-126f ? copysignf(0, a) : a; }

}  // namespace cuda_double

UNWATCHED inline void __syncwarp(unsigned mask = ~0u) {
  cuda_double::machine->warp(cuda_double::WarpOperation::kSync, mask, 0, 0);
}
UNWATCHED inline unsigned __ballot_sync(unsigned mask, int vote) {
  return cuda_double::machine->warp(cuda_double::WarpOperation::kBallot, mask, vote != 0, 0);
}
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }

// A source outside the thread's run of `width` lanes wraps in the first, and is the thread itself in the
// others.
template <typename Value>
Value __shfl_sync(unsigned mask, Value value, int lane, int width = 32) {
  return cuda_double::Shuffle(mask, value,
                              (width == 32 ? 0 : cuda_double::Lane() & -width) | (lane & (width - 1)));
}
template <typename Value>
Value __shfl_up_sync(unsigned mask, Value value, unsigned distance, int width = 32) {
  const unsigned lane = cuda_double::Lane();
  return cuda_double::Shuffle(mask, value, lane % width < distance ? lane : lane - distance);
}
template <typename Value>
Value __shfl_down_sync(unsigned mask, Value value, unsigned distance, int width = 32) {
  const unsigned lane = cuda_double::Lane();
  return cuda_double::Shuffle(mask, value,
                              lane % width + distance < unsigned(width) ? lane + distance : lane);
}
template <typename Value>
Value __shfl_xor_sync(unsigned mask, Value value, int bits, int width = 32) {
  const int lane = cuda_double::Lane();
  return cuda_double::Shuffle(mask, value, (lane ^ bits) > (lane | (width - 1)) ? lane : lane ^ bits);
}

#define ATOMIC(name, Element, result)                      \
  inline Element name(Element* address, Element value) {   \
    return cuda_double::Replace<Element>(address, result); \
  }
#define INTEGER_ATOMICS(Element)                                                   \
  ATOMIC(atomicAdd, Element, *address + 0ull + value)                              \
  ATOMIC(atomicSub, Element, *address + 0ull - value)                              \
  ATOMIC(atomicMin, Element, value < *address ? value : *address)                  \
  ATOMIC(atomicMax, Element, value > *address ? value : *address)                  \
  ATOMIC(atomicAnd, Element, value&* address)                                      \
  ATOMIC(atomicOr, Element, value | *address)                                      \
  ATOMIC(atomicXor, Element, value ^ *address)                                     \
  ATOMIC(atomicExch, Element, value)                                               \
  inline Element atomicCAS(Element* address, Element expected, Element value) {    \
    return cuda_double::Replace(address, *address == expected ? value : *address); \
  }
INTEGER_ATOMICS(int)
INTEGER_ATOMICS(unsigned)
INTEGER_ATOMICS(unsigned long long)
ATOMIC(atomicExch, float, value)
ATOMIC(atomicAdd, double, value + *address)
#undef INTEGER_ATOMICS
#undef ATOMIC

// In global memory, subnormal terms and sums become zeros.
inline float atomicAdd(float* address, float value) {
  using namespace cuda_double;
  return Replace(address, IsShared(address) ? *address + value : Flush(Flush(*address) + Flush(value)));
}
