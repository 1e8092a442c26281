// A stand-in cubin is this header and then a shared object. Stand-in PTX is `kPtxPrefix` and a cubin in hex.
#pragma once

#include <cstdint>
#include <string_view>

namespace cuda_double {

constexpr uint64_t kCubinMagic = 0x4e49'4255'4357'4c7f;
constexpr std::string_view kPtxPrefix = "// Stand-in PTX\n";

struct CubinHeader {
  uint64_t magic;
  uint64_t architecture;
  uint64_t bytes;
  uint64_t checksum;
};

inline uint64_t Checksum(std::string_view bytes) {
  uint64_t sum = 0;
  for (const unsigned char byte : bytes) sum = (sum + byte) * 0x9e37'79b9'7f4a'7c15;
  return sum;
}

}  // namespace cuda_double
