#pragma once

#include <cstddef>
#include <vector>

#include "device-abi.h"
#include "module.h"

namespace cuda_double {

// A module's shared object, once it is loaded.
struct Image {
  ~Image();

  // Its `__shared__` variables are thread-local, so that streams can run it at once. This is the caller's
  // copy.
  Span StaticShared() const;

  void* library = nullptr;
  // Where its constants and `__device__` variables are.
  std::vector<Span> segments;
  size_t thread_local_id = 0;
  size_t static_shared_bytes = 0;
};

extern const Machine kMachine;

}  // namespace cuda_double
