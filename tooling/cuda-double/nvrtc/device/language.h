// CUDA's keywords and ids, and the hooks through which the machine sees each access and undefined operation.

#define __global__
#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ thread_local

#define UNWATCHED __attribute__((no_sanitize("thread", "undefined")))

using size_t = unsigned long;

struct dim3 {
  unsigned x, y, z;
};
using uint3 = dim3;

#define VECTORS(name, Element)                                           \
  struct alignas(2 * sizeof(Element)) name##2 { Element x, y; };         \
  struct alignas(4 * sizeof(Element)) name##4 { Element x, y, z, w; };   \
  inline name##2 make_##name##2(Element x, Element y) { return {x, y}; } \
  inline name##4 make_##name##4(Element x, Element y, Element z, Element w) { return {x, y, z, w}; }
VECTORS(float, float)
VECTORS(int, int)
VECTORS(uint, unsigned)
#undef VECTORS

namespace cuda_double {

static const Machine* machine;

UNWATCHED inline dim3 IdOf(Id which) {
  const unsigned* const id = machine->id(which);
  return {id[0], id[1], id[2]};
}

UNWATCHED inline void Fail(const char* message) { machine->fail(kLaunchFailed, message); }

UNWATCHED inline void* DynamicSharedMemory() { return machine->dynamic_shared(); }

// Stands in for an `extern __shared__` array.
template <typename Element>
struct DynamicShared {
  operator Element*() const { return static_cast<Element*>(DynamicSharedMemory()); }
  template <typename Other>
  explicit operator Other*() const {
    return static_cast<Other*>(DynamicSharedMemory());
  }
};

// The host's compiler plants calls to its sanitizers' functions. These take their place.
#define HOOK(name, parameters, ...)               \
  void Hook##name parameters __asm__("__" #name); \
  UNWATCHED void Hook##name parameters { __VA_ARGS__; }
#define ACCESS_HOOKS(bytes)                                                       \
  HOOK(tsan_read##bytes, (void* address), machine->access(address, bytes, bytes)) \
  HOOK(tsan_write##bytes, (void* address), machine->access(address, bytes, bytes))
ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)
HOOK(tsan_read_range, (void* address, size_t bytes), machine->access(address, bytes, 1))
HOOK(tsan_write_range, (void* address, size_t bytes), machine->access(address, bytes, 1))
HOOK(tsan_init, ())
HOOK(tsan_func_entry, (void*))
HOOK(tsan_func_exit, ())

// A GPU runs these without complaint, but its compiler may have assumed that they never happen.
HOOK(ubsan_handle_add_overflow, (void*, void*, void*), Fail("overflowed a signed sum"))
HOOK(ubsan_handle_sub_overflow, (void*, void*, void*), Fail("overflowed a signed difference"))
HOOK(ubsan_handle_mul_overflow, (void*, void*, void*), Fail("overflowed a signed product"))
HOOK(ubsan_handle_negate_overflow, (void*, void*), Fail("negated the least integer"))
HOOK(ubsan_handle_divrem_overflow, (void*, void*, void*), Fail("made an undefined integer division"))
HOOK(ubsan_handle_shift_out_of_bounds, (void*, void*, void*), Fail("shifted by more than the width"))
HOOK(ubsan_handle_float_cast_overflow, (void*, void*), Fail("cast a float that is out of range"))
HOOK(ubsan_handle_out_of_bounds, (void*, void*), machine->fail(kIllegalAddress, "indexed outside an array"))
#undef ACCESS_HOOKS
#undef HOOK

template <typename Type>
UNWATCHED Type TakeParameter(const char* parameters, size_t& offset) {
  offset = (offset + alignof(Type) - 1) / alignof(Type) * alignof(Type) + sizeof(Type);
  struct __attribute__((packed, may_alias)) Unaligned {
    Type value;
  };
  return reinterpret_cast<const Unaligned*>(parameters + offset - sizeof(Type))->value;
}

template <typename Function>
struct Signature;

template <typename... Parameters>
struct Signature<void(Parameters...)> {
  static constexpr size_t kSizes[] = {sizeof(Parameters)..., 0};
  static constexpr size_t kAlignments[] = {alignof(Parameters)..., 0};

  // Braces evaluate their arguments in order, which a call does not.
  struct InOrder {
    UNWATCHED InOrder(void (*function)(Parameters...), Parameters... values) { function(values...); }
  };

  template <void (*function)(Parameters...)>
  UNWATCHED static void Call(const void* parameters) {
    size_t offset = 0;
    InOrder{function, TakeParameter<Parameters>(static_cast<const char*>(parameters), offset)...};
  }
};

template <typename Function, Function* function>
constexpr Entry EntryOf(const char* name, unsigned max_threads = 1024, unsigned /* min_blocks */ = 0) {
  using Of = Signature<Function>;
  return {name, Of::template Call<function>, Of::kSizes, Of::kAlignments, max_threads};
}

}  // namespace cuda_double

#define threadIdx (cuda_double::IdOf(cuda_double::Id::kThread))
#define blockIdx (cuda_double::IdOf(cuda_double::Id::kBlock))
#define blockDim (cuda_double::IdOf(cuda_double::Id::kBlockSize))
#define gridDim (cuda_double::IdOf(cuda_double::Id::kGridSize))
constexpr int warpSize = 32;

inline void __trap() { cuda_double::Fail("trapped"); }

extern "C" UNWATCHED inline void cudaGraphSetConditional(unsigned long long handle, unsigned value) {
  cuda_double::machine->set_conditional(handle, value);
}
