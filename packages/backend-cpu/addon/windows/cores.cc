// Windows puts cores in groups of up to 64. Core `n` here is bit `n % 64` of group `n / 64`.
#include "../cores.h"

#include <windows.h>

#include <algorithm>

namespace lanewise {
namespace {

constexpr int kGroupSize = 64;

void appendCores(std::vector<int>& cores, WORD group, KAFFINITY mask) {
  for (; mask != 0; mask &= mask - 1) cores.push_back(group * kGroupSize + __builtin_ctzll(mask));
}

// The hardware threads of each.
std::vector<GROUP_AFFINITY> physicalCores() {
  using Record = SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX;
  DWORD bytes = 0;
  GetLogicalProcessorInformationEx(RelationProcessorCore, nullptr, &bytes);
  std::vector<char> records(bytes);
  const auto recordAt = [&](DWORD offset) { return reinterpret_cast<Record*>(records.data() + offset); };
  std::vector<GROUP_AFFINITY> cores;
  if (!GetLogicalProcessorInformationEx(RelationProcessorCore, recordAt(0), &bytes)) return cores;
  for (DWORD at = 0; at < bytes; at += recordAt(at)->Size)
    cores.push_back(recordAt(at)->Processor.GroupMask[0]);
  return cores;
}

}  // namespace

// A process that nobody has confined may use every group, though its mask describes only one.
std::vector<int> allowedCores() {
  std::vector<int> cores;
  DWORD_PTR allowed, all;
  GROUP_AFFINITY own;
  if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all)) return cores;
  if (allowed == all) {
    for (const GROUP_AFFINITY& core : physicalCores()) appendCores(cores, core.Group, core.Mask);
  } else if (GetThreadGroupAffinity(GetCurrentThread(), &own)) {
    appendCores(cores, own.Group, allowed);
  }
  return cores;
}

bool isFirstHardwareThread(int core) {
  static const std::vector<GROUP_AFFINITY> physical = physicalCores();
  return std::any_of(physical.begin(), physical.end(), [core](const GROUP_AFFINITY& threads) {
    return threads.Group * kGroupSize + __builtin_ctzll(threads.Mask) == core;
  });
}

bool pinThisThread(int core) {
  GROUP_AFFINITY only = {};
  only.Group = core / kGroupSize;
  only.Mask = KAFFINITY{1} << core % kGroupSize;
  return SetThreadGroupAffinity(GetCurrentThread(), &only, nullptr);
}

int currentCore() {
  PROCESSOR_NUMBER here;
  GetCurrentProcessorNumberEx(&here);
  return here.Group * kGroupSize + here.Number;
}

// Identifiers are multiples of 4.
size_t processNumber() { return GetCurrentProcessId() / 4; }

}  // namespace lanewise
