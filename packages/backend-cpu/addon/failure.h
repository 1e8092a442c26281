#pragma once

#include <atomic>

#include "kernel.h"

namespace lanewise {

// Why a launch ended its batch.
struct Failure {
  const Kernel* kernel;
  // Of the `fail` that a thread reached. With 0, the launch did not start, as `threads` are too many.
  uint32_t site;
  Triple threads;
};

// Any worker may report to it, and the first one counts.
class FirstFailure {
 public:
  void report(const Failure& failure) {
    if (!happened_.exchange(true)) first_ = failure;
  }
  bool happened() const { return happened_.load(std::memory_order_relaxed); }
  // For when no worker has any of the batch's work left.
  const Failure& get() const { return first_; }

 private:
  std::atomic<bool> happened_{false};
  Failure first_{};
};

}  // namespace lanewise
