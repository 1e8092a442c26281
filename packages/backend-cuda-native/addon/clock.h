#pragma once

#include <chrono>
#include <mutex>
#include <optional>

#include "context.h"

namespace lanewise::cuda {

// One time line for all of a card's streams. The driver gives only the float milliseconds between two events,
// which lose microseconds after some seconds, so each batch is measured from a recent event whose time is
// known.
class Clock {
 public:
  struct Mark {
    explicit Mark(const SharedContext& context) : event(context, kTimingEvent) {}
    Event event;
    double milliseconds = 0;
  };

  explicit Clock(SharedContext context) : context_(std::move(context)) {}

  // A mark that the card has passed. The context must be current.
  std::shared_ptr<const Mark> recentMark() {
    const std::lock_guard lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (last_ && now - markedAt_ < std::chrono::seconds(1)) return last_;
    if (!stream_) stream_.emplace(context_, CU_STREAM_NON_BLOCKING);
    auto mark = std::make_shared<Mark>(context_);
    context_->driver.cuEventRecord(mark->event.get(), stream_->get());
    context_->driver.cuEventSynchronize(mark->event.get());
    if (last_) mark->milliseconds = timeOf(mark->event, *last_);
    markedAt_ = now;
    return last_ = std::move(mark);
  }

  // The card must have passed `event`.
  double timeOf(const Event& event, const Mark& earlier) const {
    float elapsed;
    context_->driver.cuEventElapsedTime(&elapsed, earlier.event.get(), event.get());
    return earlier.milliseconds + elapsed;
  }

 private:
  SharedContext context_;
  std::mutex mutex_;
  std::optional<Stream> stream_;
  std::shared_ptr<const Mark> last_;
  std::chrono::steady_clock::time_point markedAt_;
};

}  // namespace lanewise::cuda
