#pragma once

#include <cstdint>
#include <memory>

#include "failure.h"
#include "kernel.h"
#include "pool.h"

namespace lanewise {

// Items `begin` to `end - 1` of a kernel. What it points to must stay valid until they have all run.
struct Launch {
  Kernel* kernel;
  const uint64_t* words;
  uint64_t begin;
  uint64_t end;
  FirstFailure* failure;

  // Runs some of the items, unless the batch has failed.
  void run(uint64_t from, uint64_t to, size_t worker) const {
    if (failure->happened()) return;
    if (const uint32_t site = kernel->run(words, from, to, worker)) failure->report({kernel, site, {}});
  }
};

double workersWorthUsing(const Launch& launch);

// Runs a launch here and returns true, if it is too short to share. Otherwise `launch` is what remains.
bool runAlone(Launch& launch, size_t worker);

// A task that spreads a launch over the pool. Whichever worker finishes it runs `next`.
std::shared_ptr<Task> share(const Launch& launch, Pool& pool, size_t worker, std::shared_ptr<Task> next);

}  // namespace lanewise
