#pragma once

#include <unordered_map>

#include "clock.h"
#include "lease.h"
#include "mapped-memory.h"

namespace lanewise::cuda {

class Graph;

// What a device's queues share. Batches keep it alive, so a thread that ends with work in flight takes
// nothing away from under a kernel.
struct Card {
  Card(SharedContext context, std::shared_ptr<Lease> lease)
      : context(context), lease(std::move(lease)), clock(context), stopFlag(context, sizeof(uint32_t)) {}

  // For good. It makes no call to the driver, which might wait for the very work that is to stop.
  void interrupt() { __atomic_store_n(stopFlag.words(1), 1, __ATOMIC_SEQ_CST); }

  // Throws std::runtime_error if nobody wants any more work done.
  void checkWanted() const {
    lease->check();
    if (__atomic_load_n(stopFlag.words(1), __ATOMIC_RELAXED)) throw std::runtime_error("it was interrupted");
  }

  const SharedContext context;
  const std::shared_ptr<Lease> lease;
  Clock clock;
  // Each pass of a graph's loop looks at it too.
  const MappedMemory stopFlag;
  // Memory, modules and graphs, by the number that JavaScript knows them by. Only that thread may use these.
  std::unordered_map<uint64_t, std::shared_ptr<const void>> blocks;
  std::unordered_map<uint64_t, std::shared_ptr<const MappedMemory>> mapped;
  std::unordered_map<uint64_t, std::shared_ptr<const void>> modules;
  std::unordered_map<uint64_t, std::shared_ptr<Graph>> graphs;
};

}  // namespace lanewise::cuda
