#pragma once

#include <cstdint>
#include <optional>
#include <vector>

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
};

// Commands that run in order, and a cursor over them.
class Batch {
 public:
  // `ticket` means something only to whoever is told that the batch is over.
  Batch(std::vector<uint64_t> words, bool timed, void* ticket)
      : words_(std::move(words)), timed_(timed), ticket_(ticket) {}

  // Ends the current command and begins the next. Gives nothing at the end, or when a grid is too large.
  std::optional<Launch> advance();

  void* ticket() const { return ticket_; }
  size_t commandsRun() const { return commandsRun_; }
  // The thread counts of the command that ended the batch early.
  const std::optional<Triple>& refusedGrid() const { return refusedGrid_; }
  // The start and the end of each command that ran, if the batch is timed.
  const std::vector<Nanoseconds>& times() const { return times_; }

 private:
  std::optional<Launch> decode(CommandKind kind, uint64_t* words);
  std::optional<Launch> overGrid(Kernel* kernel, const uint64_t* words);

  std::vector<uint64_t> words_;
  bool timed_;
  void* ticket_;
  size_t cursor_ = 0;
  size_t commandsRun_ = 0;
  std::optional<Triple> refusedGrid_;
  std::vector<Nanoseconds> times_;
};

}  // namespace lanewise
