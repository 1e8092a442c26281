#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "block.h"
#include "interrupter.h"
#include "pace.h"
#include "processor.h"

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

// What a call of a kernel with atomics is to do. src/machine/orders.ts describes it.
enum class Duty : uint32_t { kFirst, kLater, kAlone, kMerge };

struct Orders {
  Duty duty;
  uint32_t room = 0;
  uint32_t part = 0;
  uint32_t parts = 0;
};

struct Kernel {
  Entry entry;
  Triple span;
  Triple workgroup;
  ItemCost cost;
  std::shared_ptr<const Scratch> scratch = nullptr;
  // Whether it has atomics on buffers.
  bool contends = false;
  // The room for private totals, if it keeps any.
  std::shared_ptr<const Scratch> totals = nullptr;
  // Holds the code of `entry`, and unloads it.
  std::shared_ptr<void> code = nullptr;
  // Stands in for a null `entry`, where the items call other kernels.
  void (*delegate)(const uint64_t* words, uint64_t begin, uint64_t end, size_t worker) = nullptr;

  uint32_t run(const uint64_t* words, uint64_t begin, uint64_t end, size_t worker,
               const Orders& orders) const {
    if (__builtin_expect(!entry, 0)) {
      delegate(words, begin, end, worker);
      return 0;
    }
    if (contends) give(orders, worker);
    seeNewCode();
    return Interrupter::call(entry, words, begin, end, scratch ? scratch->of(worker) : nullptr);
  }

 private:
  void give(const Orders& orders, size_t worker) const;
};

// As a kernel finds them, at the start of its scratch memory.
struct WrittenOrders {
  std::byte kernelsOwn[32];
  int64_t totals;
  uint32_t room;
  Duty duty;
  uint32_t part;
  uint32_t parts;
};

}  // namespace lanewise
