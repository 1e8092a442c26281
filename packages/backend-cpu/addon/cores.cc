#include "cores.h"

#include <algorithm>
#include <atomic>

namespace lanewise {

std::vector<int> chooseCores(size_t count) {
  std::vector<int> cores = allowedCores();
  std::vector<int> chosen(count, kNoCore);
  if (cores.empty()) return chosen;

  // Neighbours in the list should not be two halves of one physical core.
  if (count < cores.size()) {
    const auto siblings = std::partition(cores.begin(), cores.end(), isFirstHardwareThread);
    std::sort(cores.begin(), siblings);
    std::sort(siblings, cores.end());
  }

  static std::atomic<size_t> turns{processNumber()};
  const size_t first = turns.fetch_add(1) * (count < cores.size() ? count : 1);
  for (size_t i = 0; i < count; i++) chosen[i] = cores[(first + i) % cores.size()];
  return chosen;
}

}  // namespace lanewise
