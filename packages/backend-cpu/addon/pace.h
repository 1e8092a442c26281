#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>

namespace lanewise {

// A guide that several workers may update at once. It does no harm if one update is lost.
template <typename T>
class Hint {
 public:
  Hint(T value) : value_(value) {}
  operator T() const { return value_.load(std::memory_order_relaxed); }
  void operator=(T value) { value_.store(value, std::memory_order_relaxed); }

 private:
  std::atomic<T> value_;
};

// What a kernel's launches of about one size have taken, in nanoseconds for each item.
struct Pace {
  // The time of all the workers together. It is 0 until a launch has been timed.
  Hint<float> work{0};
  // Whether the last launch that was timed took about what was expected.
  Hint<bool> isSteady{false};

  // For a kernel with atomics, the time from start to end on one worker, and on several.
  Hint<float> alone{INFINITY};
  Hint<float> shared{INFINITY};
  Hint<uint32_t> launches{0};

  // Chooses the way that has been quicker, and ever more seldom the other, to see if that still holds.
  bool choosesAlone();
  void recordElapsed(bool wasAlone, double nanosecondsPerItem);
};

// How long a kernel's items take.
class ItemCost {
 public:
  // `instructions` is infinite when the code does not tell.
  explicit ItemCost(double instructions);

  // From the code alone. A launch whose threads are mostly idle takes far less.
  double estimate() const { return estimate_; }
  Pace& paceOf(uint64_t items) { return paces_[std::min(63 - __builtin_clzll(items), kSizes - 1)]; }
  // Infinite until a kernel of unknown cost has run.
  double expected(const Pace& pace) const {
    const float work = pace.work;
    return work > 0 ? work : float{latest_};
  }
  void recordWork(Pace& pace, double nanosecondsPerItem);

 private:
  // One for each power of two.
  static constexpr int kSizes = 24;

  const double estimate_;
  // Stands in for a size that has not been timed.
  Hint<float> latest_;
  Pace paces_[kSizes];
};

}  // namespace lanewise
