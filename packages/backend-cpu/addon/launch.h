#pragma once

#include <cstdint>

#include "failure.h"
#include "kernel.h"

namespace lanewise {

// Items `begin` to `end - 1` of a kernel. What it points to must stay valid until they have all run.
struct Launch {
  Kernel* kernel;
  const uint64_t* words;
  uint64_t begin;
  uint64_t end;
  FirstFailure* failure;

  uint64_t items() const { return end - begin; }
  // These two need at least one item.
  Pace& pace() const { return kernel->cost.paceOf(items()); }
  // The nanoseconds that it is expected to take on one worker.
  double work() const { return items() * kernel->cost.expected(pace()); }

  // Runs some of the items, unless the batch has failed.
  void run(uint64_t from, uint64_t to, size_t worker, const Orders& orders) const {
    if (failure->happened()) return;
    if (const uint32_t site = kernel->run(words, from, to, worker, orders))
      failure->report({kernel, site, {}});
  }
};

}  // namespace lanewise
