#include "kernel.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace lanewise {
namespace {

constexpr double kNanosecondsPerInstruction = 0.2;

}  // namespace

Scratch::Scratch(size_t bytesEach, size_t workers)
    : bytesEach_((bytesEach / kMargin + 1) * kMargin), block_(stride() * workers) {
  // A masked load is slow when its idle lanes fall on a page that has never been touched.
  for (size_t worker = 0; worker < workers; worker++) {
    std::memset(block_.data() + worker * stride(), 0, kMargin);
  }
}

ItemCost::ItemCost(double instructions)
    : learned_(std::isinf(instructions)),
      nanoseconds_(std::max(instructions, 1.0) * kNanosecondsPerInstruction) {}

void ItemCost::record(uint64_t items, Nanoseconds elapsed) {
  if (!learned_) return;
  // Sharing a short launch wastes little, and not sharing a long one wastes much. So the estimate rises at
  // once and falls by steps, which also suits a kernel whose launches are long and short by turns.
  const double measured = static_cast<double>(std::max<Nanoseconds>(elapsed, 1)) / items;
  const double previous = nanoseconds();
  nanoseconds_.store(std::isinf(previous) ? measured : std::max(measured, previous / 4),
                     std::memory_order_relaxed);
}

}  // namespace lanewise
