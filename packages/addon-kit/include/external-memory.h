#pragma once

#include <napi.h>

#include <algorithm>

namespace lanewise {

// Tells the garbage collector how much an object holds outside the heap, so that it comes sooner for
// forgotten buffers.
class ExternalMemory {
 public:
  explicit ExternalMemory(napi_env env) : env_(env) {}
  ~ExternalMemory() { clear(); }
  ExternalMemory(const ExternalMemory&) = delete;

  void add(int64_t change) {
    bytes_ += change;
    for (int64_t step, total; change != 0; change -= step) {
      step = std::clamp(change, -kMaxStep, kMaxStep);
      napi_adjust_external_memory(env_, step, &total);
    }
  }

  void clear() { add(-bytes_); }

 private:
  // Some releases of Node abort on one change of 32 GiB.
  static constexpr int64_t kMaxStep = int64_t{1} << 30;

  napi_env env_;
  int64_t bytes_ = 0;
};

}  // namespace lanewise
