#pragma once

#include <unordered_map>

#include "clock.h"
#include "lease.h"

namespace lanewise::cuda {

class Graph;

// What a device's queues share. Batches keep it alive, so a thread that ends with work in flight takes
// nothing away from under a kernel.
struct Card {
  Card(SharedContext context, std::shared_ptr<Lease> lease)
      : context(context), lease(std::move(lease)), clock(context) {}

  const SharedContext context;
  const std::shared_ptr<Lease> lease;
  Clock clock;
  // Memory, modules and graphs, by the number that JavaScript knows them by. Only that thread may use these.
  std::unordered_map<uint64_t, std::shared_ptr<const void>> blocks;
  std::unordered_map<uint64_t, std::shared_ptr<const void>> modules;
  std::unordered_map<uint64_t, std::shared_ptr<Graph>> graphs;
};

}  // namespace lanewise::cuda
