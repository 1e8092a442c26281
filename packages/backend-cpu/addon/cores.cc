#include "cores.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <string>

namespace lanewise {

#ifdef __linux__

namespace {

// One cpu_set_t holds 1,024 cores, and the largest kernels are built for eight times that.
struct CoreSet {
  cpu_set_t sets[8] = {};
};
constexpr size_t kSetBytes = sizeof(CoreSet);

// A stream would link all of the C++ library's locales into the addon.
bool isFirstHardwareThread(int core) {
  const std::string path =
      "/sys/devices/system/cpu/cpu" + std::to_string(core) + "/topology/thread_siblings_list";
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return true;
  char siblings[16];
  const ssize_t length = read(file, siblings, sizeof siblings);
  close(file);
  int first = core;
  if (length > 0) std::from_chars(siblings, siblings + length, first);
  return first == core;
}

}  // namespace

std::vector<int> allowedCores() {
  CoreSet allowed;
  std::vector<int> cores;
  if (sched_getaffinity(0, kSetBytes, allowed.sets) != 0) return cores;
  for (int core = 0; core < static_cast<int>(kSetBytes * 8); core++) {
    if (CPU_ISSET_S(core, kSetBytes, allowed.sets)) cores.push_back(core);
  }
  return cores;
}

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

  static std::atomic<size_t> turns{static_cast<size_t>(getpid())};
  const size_t first = turns.fetch_add(1) * (count < cores.size() ? count : 1);
  for (size_t i = 0; i < count; i++) chosen[i] = cores[(first + i) % cores.size()];
  return chosen;
}

bool pinThisThread(int core) {
  CoreSet only;
  CPU_SET_S(core, kSetBytes, only.sets);
  return sched_setaffinity(0, kSetBytes, only.sets) == 0;
}

int currentCore() { return sched_getcpu(); }

#else

std::vector<int> allowedCores() { return {}; }
std::vector<int> chooseCores(size_t count) { return std::vector<int>(count, kNoCore); }
bool pinThisThread(int) { return false; }
int currentCore() { return kNoCore; }

#endif

}  // namespace lanewise
