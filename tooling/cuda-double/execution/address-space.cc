#include "address-space.h"

#include <cstring>
#include <utility>

namespace cuda_double {
namespace {

// Large as an integer and as a float, so that it shows in a sum.
constexpr int kDirt = 0x5d;

}  // namespace

AddressSpace::AddressSpace(const Image& image, const Launch& launch)
    : launch_(launch),
      dynamic_lines_(launch.dynamic_shared_bytes / sizeof(Line) + 1),
      static_shared_(image.StaticShared()),
      allowed_(image.segments) {
  const auto begin = reinterpret_cast<uintptr_t>(dynamic_lines_.data());
  dynamic_shared_ = {begin, begin + launch.dynamic_shared_bytes};
  allowed_.insert(allowed_.begin(), {static_shared_, dynamic_shared_});
}

bool AddressSpace::Allows(Span access) {
  for (size_t index = 0; index < allowed_.size(); index++) {
    if (!Contains(allowed_[index], access)) continue;
    if (index > 0) std::swap(allowed_[index], allowed_[index - 1]);
    return true;
  }
  allowed_.push_back(launch_.allocation_at(access.begin));
  return Contains(allowed_.back(), access);
}

bool AddressSpace::IsShared(uintptr_t address) const {
  const Span byte{address, address + 1};
  return Contains(static_shared_, byte) || Contains(dynamic_shared_, byte);
}

void AddressSpace::DirtySharedMemory() {
  for (const Span span : {static_shared_, dynamic_shared_}) {
    if (span.begin != span.end)
      std::memset(reinterpret_cast<void*>(span.begin), kDirt, span.end - span.begin);
  }
}

}  // namespace cuda_double
