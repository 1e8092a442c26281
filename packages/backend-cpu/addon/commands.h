#pragma once

#include <cstdint>
#include <optional>

#include "launch.h"

namespace lanewise {

// A command is a header word, with its kind in the low half and its length in words in the high half, and
// then the words listed here. src/commands/batch-encoder.ts writes them.
enum class CommandKind : uint32_t {
  // The kernel, and then the kernel's own words.
  kLaunch,
  // The kernel, the address of three u32 counts, and then the kernel's words with the counts left open.
  kLaunchThreadsFrom,
  kLaunchGroupsFrom,
  // The target, the number of bytes and the source.
  kCopy,
  // The target, the number of bytes and eight bytes of pattern.
  kFill,
  // The target, the number of bytes and the bytes themselves.
  kWrite,
  // Parts of launches, copies and fills, in tasks that need no order among them: the number of tasks, the
  // distance to a table as an i32, the distance to each command, and those commands. Distances count words
  // from the first of these. The table is of u32. It says where in it each task starts and the last one ends,
  // and a task has three for each part: the command's number, its first item, and the item after its last.
  kTiles,

  // Begins a batch that is one graph. Only those have the kinds below, whose places count words from here.
  kGraph,
  // A place.
  kJump,
  // The address of a u32 index, and then a place for each value. The last serves the larger ones too.
  kChoose,
  // A loop's test: the addresses of its flag and its counter, or 0; the most passes, or 2^31 for no limit;
  // the passes so far; and the place after the loop.
  kTest,
  // Ends a strand, and heads the next: the number of releases that start that one, and those that have come.
  kJoin,
  // The place of a join.
  kRelease,
};

inline CommandKind kindOf(const uint64_t* command) { return CommandKind(command[0] & UINT32_MAX); }
inline size_t lengthOf(const uint64_t* command) { return command[0] >> 32; }

template <typename T>
T* pointer(uint64_t word) {
  return reinterpret_cast<T*>(static_cast<uintptr_t>(word));
}

// The work of a command of the kinds before kGraph. Where it gives none, it has reported to `failure`.
std::optional<Launch> decode(uint64_t* command, FirstFailure& failure);

}  // namespace lanewise
