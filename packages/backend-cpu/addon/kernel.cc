#include "kernel.h"

#include <algorithm>
#include <cmath>

namespace lanewise {
namespace {

constexpr double kNanosecondsPerInstruction = 0.2;

// Wide enough that no prefetch of one worker's scratch reaches into the next one's.
constexpr size_t kScratchGap = 4096;

}  // namespace

Scratch::Scratch(size_t bytesEach, size_t workers)
    : stride_((bytesEach / kScratchGap + 2) * kScratchGap), block_(stride_ * workers) {}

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
