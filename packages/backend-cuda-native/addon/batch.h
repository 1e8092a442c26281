// A batch as src/step-writer.ts writes it: steps, each a `Header` and then its struct, in 64-bit words.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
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
  // These are only for graphs. Each has one word, which for the first two is the number of a condition.
  kIf,
  kWhile,
  kJoin,
};

struct Header {
  Step kind;
  // With the header.
  uint16_t words;
  // Counts up from 0. A command may take several steps, and is timed and failed as one.
  // In a graph it is 1 for a node that is switched off, and 0 for the others.
  uint32_t command;
};

template <typename Body>
const Body& bodyOf(const Header& header) {
  return *reinterpret_cast<const Body*>(&header + 1);
}

// The parameters' bytes follow.
struct Launch {
  CUfunc_st* function;
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t sharedBytes;
  uint32_t parameterBytes;
};

// Parameters as one run of bytes, in the form of the driver's argument `extra`.
class ParameterBytes {
 public:
  ParameterBytes(const void* data, size_t size)
      : size_(size),
        extra_{reinterpret_cast<void*>(CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT), const_cast<void*>(data),
               reinterpret_cast<void*>(CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT), &size_,
               reinterpret_cast<void*>(CU_LAUNCH_PARAM_END_AS_INT)} {}
  ParameterBytes(const ParameterBytes&) = delete;

  void** extra() { return size_ > 0 ? extra_ : nullptr; }

 private:
  size_t size_;
  void* extra_[5];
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

struct GraphDescription {
  // What cannot change in place. For each node: the family of its step; its body; how many conditions to
  // create in that body first; how many of its parameters are conditions, given by their numbers; and how
  // many nodes it waits for, with their numbers.
  std::vector<uint32_t> layout;
  // One step for each node.
  std::vector<uint64_t> steps;
  // Those of its kernels, which the driver's graph names and does not keep.
  std::vector<std::shared_ptr<const void>> modules;
};

class Graph;

struct Batch {
  // With a graph there are no words. Its launch is the one command, after any new description.
  std::shared_ptr<Graph> graph;
  std::optional<GraphDescription> description;
  std::vector<uint64_t> words;
  std::vector<HostArray> arrays;
  bool timed = false;
  // Called on another thread, when the card has finished and the batch has let go of everything.
  std::function<void(BatchResult)> report;
};

}  // namespace lanewise::cuda
