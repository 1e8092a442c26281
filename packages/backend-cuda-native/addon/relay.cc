#include "relay.h"

#include <algorithm>
#include <cstring>

namespace lanewise::cuda {
namespace {

// Large enough that the copy costs far more than the wait between halves.
constexpr size_t kHalfBytes = 4 << 20;
constexpr size_t kAlignment = 64;

}  // namespace

Relay::Relay(const SharedContext& context, CUstream_st* stream, Lease& lease)
    : driver_(context->driver),
      stream_(stream),
      lease_(lease),
      memory_(context, 2 * kHalfBytes, 0u),
      halves_{{Event(context, kSleepingEvent), {}}, {Event(context, kSleepingEvent), {}}} {}

Relay::Room Relay::take(size_t wanted) {
  if (used_ == kHalfBytes) {
    Half& other = halves_[1 - current_];
    driver_.cuEventRecord(halves_[current_].passed.get(), stream_);
    driver_.cuEventSynchronize(other.passed.get());
    deliver(other);
    current_ = 1 - current_;
    used_ = 0;
  }
  const Room room = {static_cast<std::byte*>(memory_.get()) + current_ * kHalfBytes + used_,
                     std::min(wanted, kHalfBytes - used_)};
  used_ += (room.bytes + kAlignment - 1) / kAlignment * kAlignment;
  return room;
}

void Relay::write(Address target, const std::byte* source, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    const Room room = take(bytes - done);
    {
      const auto held = lease_.hold();
      std::memcpy(room.data, source + done, room.bytes);
    }
    driver_.cuMemcpyHtoDAsync(target + done, room.data, room.bytes, stream_);
    done += room.bytes;
  }
}

void Relay::read(std::byte* target, Address source, size_t bytes) {
  for (size_t done = 0; done < bytes;) {
    const Room room = take(bytes - done);
    driver_.cuMemcpyDtoHAsync(room.data, source + done, room.bytes, stream_);
    halves_[current_].reads.push_back({target + done, room.data, room.bytes});
    done += room.bytes;
  }
}

void Relay::deliver(Half& half) {
  const auto held = lease_.hold();
  for (const Read& read : half.reads) std::memcpy(read.target, read.source, read.bytes);
  half.reads.clear();
}

void Relay::deliver() {
  deliver(halves_[1 - current_]);
  deliver(halves_[current_]);
}

void Relay::forgetReads() {
  for (Half& half : halves_) half.reads.clear();
}

}  // namespace lanewise::cuda
