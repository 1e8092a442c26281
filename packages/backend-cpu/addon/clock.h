#pragma once

#include <chrono>
#include <cstdint>

namespace lanewise {

using Nanoseconds = int64_t;

inline Nanoseconds now() {
  using namespace std::chrono;
  return duration_cast<nanoseconds>(steady_clock::now().time_since_epoch()).count();
}

}  // namespace lanewise
