#pragma once

#include <vector>

#include "commands.h"
#include "pool.h"

namespace lanewise {

// Commands that run in order, and a cursor over them.
class Batch {
 public:
  // `ticket` means something only to whoever is told that the batch is over.
  Batch(std::vector<uint64_t> words, bool timed, void* ticket)
      : words_(std::move(words)), timed_(timed), ticket_(ticket) {}

  // Ends the current command and begins the next. Gives nothing at the end, or after a failure.
  std::optional<Launch> advance();

  bool startsGraph() const {
    return cursor_ == 0 && !words_.empty() && kindOf(&words_[0]) == CommandKind::kGraph;
  }
  // Begins the graph as the batch's one command. Gives the task that runs it, and then `next`.
  std::shared_ptr<Task> beginGraph(std::shared_ptr<Task> next);

  // For a batch that has not begun. It then ends at once.
  void skip() { words_.clear(); }

  void* ticket() const { return ticket_; }
  size_t commandsRun() const { return commandsRun_; }
  // What ended the batch early.
  const FirstFailure& failure() const { return failure_; }
  // The start and the end of each command that ran, if the batch is timed.
  const std::vector<Nanoseconds>& times() const { return times_; }

 private:
  std::vector<uint64_t> words_;
  bool timed_;
  void* ticket_;
  size_t cursor_ = 0;
  size_t commandsRun_ = 0;
  FirstFailure failure_;
  std::vector<Nanoseconds> times_;
};

}  // namespace lanewise
