#include "processor.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

#include <cstdint>
#include <cstdio>

namespace lanewise {

#ifdef __x86_64__

namespace {

struct Leaf {
  explicit Leaf(unsigned leaf) { __get_cpuid_count(leaf, 0, &eax, &ebx, &ecx, &edx); }
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

bool hasAll(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

// The registers that the system saves when it switches threads, as bits of XCR0.
constexpr uint32_t kYmmState = 0x06;
[[maybe_unused]] constexpr uint32_t kZmmState = 0xe0;

uint32_t savedState() {
  uint32_t low, high;
  asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}

#ifdef __APPLE__
// macOS starts to save a thread's zmm registers when it first uses one, so XCR0 does not tell. Before 12.2,
// which is Darwin 21.3, a signal could spoil the mask registers.
bool savesZmm() {
  int isOffered = 0, major = 0, minor = 0;
  char release[32] = {};
  size_t flagBytes = sizeof isOffered, releaseBytes = sizeof release - 1;
  sysctlbyname("hw.optional.avx512f", &isOffered, &flagBytes, nullptr, 0);
  sysctlbyname("kern.osrelease", release, &releaseBytes, nullptr, 0);
  std::sscanf(release, "%d.%d", &major, &minor);
  return isOffered && (major > 21 || (major == 21 && minor >= 3));
}
#else
bool savesZmm() { return hasAll(savedState(), kZmmState); }
#endif

}  // namespace

const char* instructionSet() {
  const Leaf basic(1), structured(7), extended(0x80000001);
  // Without OSXSAVE, `xgetbv` is no instruction.
  const bool isLevel3 = hasAll(basic.ecx, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT |
                                              bit_MOVBE | bit_AVX | bit_FMA | bit_F16C | bit_OSXSAVE) &&
                        hasAll(structured.ebx, bit_AVX2 | bit_BMI | bit_BMI2) &&
                        hasAll(extended.ecx, bit_LZCNT) && hasAll(savedState(), kYmmState);
  if (!isLevel3) return nullptr;
  const bool isLevel4 =
      hasAll(structured.ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL) &&
      savesZmm();
  return isLevel4 ? "avx512" : "avx2";
}

#elif defined(__AARCH64EL__)

const char* instructionSet() { return "neon"; }

#else

const char* instructionSet() { return nullptr; }

#endif

}  // namespace lanewise
