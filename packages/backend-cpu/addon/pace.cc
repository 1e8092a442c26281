#include "pace.h"

namespace lanewise {
namespace {

constexpr double kNanosecondsPerInstruction = 0.2;

// The slower way is tried after 2, 4, 8... launches, and then at this interval.
constexpr uint32_t kTrialInterval = 64;
// Sharing is not tried again early if it was this much slower.
constexpr float kClearDefeat = 4;
// Contention costs far more than this, and a helper that is slow to wake may cost as much.
constexpr float kMargin = 1.3;
// One launch that was interrupted must not make a way look slow.
constexpr double kGreatestRise = 1.25;

}  // namespace

bool Pace::choosesAlone() {
  const uint32_t before = launches;
  launches = before + 1;
  const bool isEarlyTrial = (before & (before - 1)) == 0 && shared < kClearDefeat * alone;
  const bool isTrial = before > 1 && (isEarlyTrial || before % kTrialInterval == 0);
  return !std::isinf(float{shared}) && (alone * kMargin < shared) != isTrial;
}

void Pace::recordElapsed(bool wasAlone, double nanosecondsPerItem) {
  Hint<float>& way = wasAlone ? alone : shared;
  way = std::min(nanosecondsPerItem, way * kGreatestRise);
}

ItemCost::ItemCost(double instructions)
    : estimate_(std::max(instructions, 1.0) * kNanosecondsPerInstruction), latest_(estimate_) {}

void ItemCost::recordWork(Pace& pace, double measured) {
  // Sharing a short launch wastes little, and not sharing a long one wastes much. So the figure rises at
  // once and falls by steps, which also suits a kernel whose launches are long and short by turns.
  const double previous = pace.work;
  pace.work = std::max(measured, previous / 4);
  pace.isSteady = measured < 2 * previous && previous < 2 * measured;
  if (std::isinf(estimate_)) latest_ = measured;
}

}  // namespace lanewise
