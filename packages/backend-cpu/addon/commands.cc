#include "commands.h"

#include <algorithm>
#include <cstring>

namespace lanewise {
namespace {

constexpr uint64_t kMaxThreadsPerAxis = INT32_MAX;
constexpr uint64_t kMaxItems = uint64_t{1} << 62;

// Copies and fills are kernels whose items are pieces of the target, so large ones use every core.
constexpr uint64_t kPieceBytes = 4096;
constexpr double kPieceInstructions = 400;

uint64_t bytesIn(const uint64_t* words, uint64_t begin, uint64_t end) {
  return std::min(end * kPieceBytes, words[1]) - begin * kPieceBytes;
}

uint32_t copyPieces(const uint64_t* words, uint64_t begin, uint64_t end, void*) {
  const uint64_t offset = begin * kPieceBytes;
  std::memcpy(pointer<char>(words[0]) + offset, pointer<char>(words[2]) + offset, bytesIn(words, begin, end));
  return 0;
}

uint32_t writePieces(const uint64_t* words, uint64_t begin, uint64_t end, void* scratch) {
  const uint64_t copy[] = {words[0], words[1], reinterpret_cast<uintptr_t>(words + 2)};
  return copyPieces(copy, begin, end, scratch);
}

uint32_t fillPieces(const uint64_t* words, uint64_t begin, uint64_t end, void*) {
  char* target = pointer<char>(words[0]) + begin * kPieceBytes;
  uint64_t bytes = bytesIn(words, begin, end);
  const uint64_t pattern = words[2];
  if (pattern == (pattern & 0xff) * 0x0101010101010101) {
    std::memset(target, pattern & 0xff, bytes);
    return 0;
  }
  uint64_t line[8];
  std::fill(std::begin(line), std::end(line), pattern);
  for (; bytes >= sizeof line; bytes -= sizeof line, target += sizeof line)
    std::memcpy(target, line, sizeof line);
  std::memcpy(target, line, bytes);
  return 0;
}

template <Entry entry>
Launch overPieces(const uint64_t* words, FirstFailure& failure) {
  // Never destroyed, as workers may still be running while the process exits.
  static Kernel* const kernel = new Kernel{entry, {}, {}, ItemCost(kPieceInstructions)};
  return {kernel, words, 0, (words[1] + kPieceBytes - 1) / kPieceBytes, &failure};
}

std::optional<Launch> overGrid(Kernel* kernel, const uint64_t* words, FirstFailure& failure) {
  const Triple threads = {words[0], words[1], words[2]};
  if (*std::min_element(threads.begin(), threads.end()) == 0) return Launch{kernel, words, 0, 0, &failure};

  uint64_t items = 1;
  for (size_t axis = 0; axis < 3; axis++) {
    const uint64_t along = (threads[axis] - 1) / kernel->span[axis] + 1;
    if (threads[axis] > kMaxThreadsPerAxis || __builtin_mul_overflow(items, along, &items) ||
        items > kMaxItems) {
      failure.report({kernel, 0, threads});
      return std::nullopt;
    }
  }
  return Launch{kernel, words, 0, items, &failure};
}

// Each task is worth a worker.
constexpr double kTaskInstructions = 5e6;

// None of the commands can fail, or has atomics.
void runTasks(const uint64_t* words, uint64_t begin, uint64_t end, size_t worker) {
  const auto* table = reinterpret_cast<const std::byte*>(words + static_cast<int32_t>(words[1]));
  const auto entry = [table](size_t index) {
    uint32_t value;
    std::memcpy(&value, table + index * sizeof value, sizeof value);
    return value;
  };
  FirstFailure none;
  for (size_t at = entry(begin); at < entry(end); at += 3) {
    const auto launch = decode(const_cast<uint64_t*>(words + words[2 + entry(at)]), none);
    launch->run(entry(at + 1), entry(at + 2), worker, {Duty::kAlone});
  }
}

Launch overTasks(const uint64_t* words, FirstFailure& failure) {
  static Kernel* const kernel =
      new Kernel{nullptr, {}, {}, ItemCost(kTaskInstructions), nullptr, false, nullptr, nullptr, runTasks};
  return {kernel, words, 0, words[0], &failure};
}

}  // namespace

std::optional<Launch> decode(uint64_t* command, FirstFailure& failure) {
  const CommandKind kind = kindOf(command);
  uint64_t* words = command + 1;
  switch (kind) {
    case CommandKind::kLaunch:
      return overGrid(pointer<Kernel>(words[0]), words + 1, failure);
    case CommandKind::kLaunchThreadsFrom:
    case CommandKind::kLaunchGroupsFrom: {
      Kernel* kernel = pointer<Kernel>(words[0]);
      for (size_t axis = 0; axis < 3; axis++) {
        const uint64_t unit = kind == CommandKind::kLaunchGroupsFrom ? kernel->workgroup[axis] : 1;
        words[2 + axis] = pointer<const uint32_t>(words[1])[axis] * unit;
      }
      return overGrid(kernel, words + 2, failure);
    }
    case CommandKind::kCopy:
      return overPieces<copyPieces>(words, failure);
    case CommandKind::kFill:
      return overPieces<fillPieces>(words, failure);
    case CommandKind::kTiles:
      return overTasks(words, failure);
    default:
      return overPieces<writePieces>(words, failure);
  }
}

}  // namespace lanewise
