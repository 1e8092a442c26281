#pragma once

#include <cstddef>
#include <vector>

namespace lanewise {

constexpr int kNoCore = -1;

// The cores in the calling thread's affinity mask. Empty where threads cannot be pinned.
std::vector<int> allowedCores();

// A core for each of `count` threads. Each call, and each process, starts at a different one.
std::vector<int> chooseCores(size_t count);

// Returns false when the system refuses.
bool pinThisThread(int core);

int currentCore();

}  // namespace lanewise
