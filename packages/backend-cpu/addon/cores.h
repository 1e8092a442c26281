#pragma once

#include <cstddef>
#include <vector>

namespace lanewise {

constexpr int kNoCore = -1;

// A core for each of `count` threads. Each call, and each process, starts at a different one.
std::vector<int> chooseCores(size_t count);

// `posix` and `windows` each implement the rest.

// The cores that the calling thread may use. Empty where threads cannot be pinned.
std::vector<int> allowedCores();

// False for the second and later hardware threads of a physical core.
bool isFirstHardwareThread(int core);

// Returns false when the system refuses.
bool pinThisThread(int core);

int currentCore();

// Differs between processes, in its lowest bits too.
size_t processNumber();

}  // namespace lanewise
