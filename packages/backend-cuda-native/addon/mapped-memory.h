#pragma once

#include <cstring>

#include "context.h"

namespace lanewise::cuda {

// Zeroed host memory that kernels can read and write.
class MappedMemory {
 public:
  // Throws DriverError.
  MappedMemory(const SharedContext& context, size_t bytes)
      : memory_(context, bytes, CU_MEMHOSTALLOC_DEVICEMAP), bytes_(bytes) {
    const Current current(*context);
    context->driver.cuMemHostGetDevicePointer(&address_, std::memset(memory_.get(), 0, bytes), 0);
  }

  Address address() const { return address_; }

  // Throws std::out_of_range unless it has `count` of them.
  uint32_t* words(size_t count) const {
    if (count > bytes_ / sizeof(uint32_t)) throw std::out_of_range("outside the mapped memory");
    return static_cast<uint32_t*>(memory_.get());
  }

 private:
  PinnedMemory memory_;
  size_t bytes_;
  Address address_;
};

}  // namespace lanewise::cuda
