#pragma once

#include <vector>

#include "commands.h"
#include "pool.h"

namespace lanewise {

// A task that runs a graph, with its independent strands on several workers where that pays. Whichever worker
// finishes it runs `next`, which must keep the other two alive.
std::shared_ptr<Task> walkGraph(std::vector<uint64_t>& words, FirstFailure& failure,
                                std::shared_ptr<Task> next);

}  // namespace lanewise
