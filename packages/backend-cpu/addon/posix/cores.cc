#include "../cores.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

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

}  // namespace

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

std::vector<int> allowedCores() {
  CoreSet allowed;
  std::vector<int> cores;
  if (sched_getaffinity(0, kSetBytes, allowed.sets) != 0) return cores;
  for (int core = 0; core < static_cast<int>(kSetBytes * 8); core++) {
    if (CPU_ISSET_S(core, kSetBytes, allowed.sets)) cores.push_back(core);
  }
  return cores;
}

bool pinThisThread(int core) {
  CoreSet only;
  CPU_SET_S(core, kSetBytes, only.sets);
  return sched_setaffinity(0, kSetBytes, only.sets) == 0;
}

int currentCore() { return sched_getcpu(); }

#else

std::vector<int> allowedCores() { return {}; }
bool isFirstHardwareThread(int) { return true; }
bool pinThisThread(int) { return false; }
int currentCore() { return kNoCore; }

#endif

size_t processNumber() { return getpid(); }

}  // namespace lanewise
