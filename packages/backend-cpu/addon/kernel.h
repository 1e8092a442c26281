#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

#include "block.h"
#include "clock.h"
#include "interrupter.h"

namespace lanewise {

using Triple = std::array<uint64_t, 3>;

// A piece of one block for each worker. Kernels share it, as a worker runs one of them at a time.
class Scratch {
 public:
  Scratch(size_t bytesEach, size_t workers);
  size_t bytesEach() const { return bytesEach_; }
  void* of(size_t worker) const { return block_.data() + worker * stride() + kMargin; }

 private:
  // Each piece has a margin on both sides, where prefetches and the idle lanes of a masked load may stray.
  static constexpr size_t kMargin = 4096;

  size_t stride() const { return bytesEach_ + 2 * kMargin; }

  size_t bytesEach_;
  Block block_;
};

// How long a kernel's items take: known from its code, or else learned from its launches.
class ItemCost {
 public:
  // `instructions` is infinite when the code does not tell.
  explicit ItemCost(double instructions);

  bool learned() const { return learned_; }
  // Infinite until a kernel of unknown cost has run.
  double nanoseconds() const { return nanoseconds_.load(std::memory_order_relaxed); }
  void record(uint64_t items, Nanoseconds elapsed);

 private:
  bool learned_;
  std::atomic<double> nanoseconds_;
};

struct Kernel {
  Entry entry;
  Triple span;
  Triple workgroup;
  ItemCost cost;
  std::shared_ptr<const Scratch> scratch;
  // Holds the code of `entry`, and unloads it.
  std::shared_ptr<void> library;

  uint32_t run(const uint64_t* words, uint64_t begin, uint64_t end, size_t worker) const {
    return Interrupter::call(entry, words, begin, end, scratch ? scratch->of(worker) : nullptr);
  }
};

}  // namespace lanewise
