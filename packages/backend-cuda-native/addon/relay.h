#pragma once

#include <vector>

#include "context.h"
#include "lease.h"

namespace lanewise::cuda {

// Moves ordinary host memory through pinned pages, as the driver would drain the stream to copy it directly.
// The card works on one half of them while the host works on the other. The context must be current.
class Relay {
 public:
  Relay(const SharedContext& context, CUstream_st* stream, Lease& lease);

  // `source` is free again on return.
  void write(Address target, const std::byte* source, size_t bytes);
  // `target` is not complete before `deliver`.
  void read(std::byte* target, Address source, size_t bytes);

  bool owesReads() const { return !halves_[0].reads.empty() || !halves_[1].reads.empty(); }
  // The stream must have reached the end of its reads.
  void deliver();
  void forgetReads();

 private:
  struct Read {
    std::byte* target;
    const std::byte* source;
    size_t bytes;
  };

  struct Half {
    Event passed;
    std::vector<Read> reads;
  };

  struct Room {
    std::byte* data;
    size_t bytes;
  };

  Room take(size_t wanted);
  void deliver(Half& half);

  const Driver& driver_;
  CUstream_st* stream_;
  Lease& lease_;
  PinnedMemory memory_;
  Half halves_[2];
  size_t current_ = 0;
  size_t used_ = 0;
};

}  // namespace lanewise::cuda
