// A batch as src/batch-encoder.ts writes it: steps, each a `Header` and then its struct, in 64-bit words.
#pragma once

#include <exception>
#include <functional>
#include <vector>

#include "driver-api.h"

namespace lanewise::cuda {

enum class Step : uint16_t {
  kLaunch,
  kCopy,
  kPeerCopy,
  kSet8,
  kSet16,
  kSet32,
  kWrite,
  kRead,
  kPinnedWrite,
  kPinnedRead,
};

struct Header {
  Step kind;
  // With the header.
  uint16_t words;
  // Counts up from 0. A command may take several steps, and is timed and failed as one.
  uint32_t command;
};

// The parameters' bytes follow.
struct Launch {
  CUfunc_st* function;
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t sharedBytes;
  uint32_t parameterBytes;
};

struct Copy {
  Address target;
  Address source;
  uint64_t bytes;
};

struct PeerCopy {
  Copy copy;
  CUctx_st* sourceContext;
  int64_t sourceDevice;
};

struct Set {
  Address target;
  uint64_t count;
  uint64_t value;
};

struct Transfer {
  Address device;
  // An index into `Batch::arrays`.
  uint64_t array;
};

struct HostArray {
  std::byte* data;
  size_t bytes;
};

struct BatchResult {
  // The command that the driver would not take. Those before it ran.
  std::exception_ptr refusal;
  uint32_t refusedCommand = 0;
  // Nothing is known of any command.
  std::exception_ptr crash;
  // Each command's start and end, in milliseconds.
  std::vector<double> times;
};

struct Batch {
  std::vector<uint64_t> words;
  std::vector<HostArray> arrays;
  bool timed = false;
  // Called on another thread, when the card has finished and the batch has let go of everything.
  std::function<void(BatchResult)> report;
};

}  // namespace lanewise::cuda
