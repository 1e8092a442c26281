#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "driver-api.h"

namespace lanewise::cuda {

// The batches on one context, from all of the process's devices. The driver waits for them all before it
// loads, unloads or frees anything, and holds the context's lock meanwhile, which would stop a JavaScript
// thread that allocates. So those calls wait here instead, and batches that come later wait behind them.
class Traffic {
 public:
  enum class Job { kFree, kOther };

  // It is never destroyed.
  static Traffic& of(CUctx_st* context);

  // A batch enters before its first call, and leaves once the card has finished it. `report` tells of its
  // end, when it no longer counts as running and before the jobs that waited for it.
  void enter();
  void leave(const std::function<void()>& report);
  bool isRunning() const { return running_ > 0; }

  // Never waits for the card. Jobs run in order, on this thread or on that of the last batch to leave, and
  // must not throw.
  void whenIdle(Job kind, std::function<void()> job);
  // Blocks until nothing is waiting to be freed.
  void awaitFrees();

 private:
  void runJobs(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable jobEnded_;
  size_t batches_ = 0;
  std::atomic<size_t> running_ = 0;
  size_t frees_ = 0;
  // The first stays here while it runs.
  std::deque<std::pair<Job, std::function<void()>>> jobs_;
};

}  // namespace lanewise::cuda
