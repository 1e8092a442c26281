#include "batch.h"

#include "graph.h"

namespace lanewise {

std::optional<Launch> Batch::advance() {
  if (failure_.happened()) return std::nullopt;
  const Nanoseconds time = timed_ ? now() : 0;
  if (cursor_ > 0) {
    commandsRun_++;
    if (timed_) times_.push_back(time);
  }
  if (cursor_ == words_.size()) return std::nullopt;

  uint64_t* command = &words_[cursor_];
  cursor_ += lengthOf(command);
  const auto launch = decode(command, failure_);
  if (launch && timed_) times_.push_back(time);
  return launch;
}

std::shared_ptr<Task> Batch::beginGraph(std::shared_ptr<Task> next) {
  cursor_ = words_.size();
  if (timed_) times_.push_back(now());
  return walkGraph(words_, failure_, std::move(next));
}

}  // namespace lanewise
