#pragma once

#include <vector>

#include "image.h"
#include "module.h"

namespace cuda_double {

// The memory that one launch may touch, apart from its threads' stacks.
class AddressSpace {
 public:
  AddressSpace(const Image& image, const Launch& launch);

  bool Allows(Span access);
  bool IsShared(uintptr_t address) const;
  void* dynamic_shared() const { return reinterpret_cast<void*>(dynamic_shared_.begin); }
  // A block finds whatever was left there.
  void DirtySharedMemory();

 private:
  struct alignas(16) Line {
    char bytes[16];
  };

  const Launch& launch_;
  std::vector<Line> dynamic_lines_;
  Span static_shared_;
  Span dynamic_shared_;
  std::vector<Span> allowed_;
};

inline bool Contains(Span outer, Span inner) {
  return outer.begin <= inner.begin && inner.begin < inner.end && inner.end <= outer.end;
}

}  // namespace cuda_double
