#pragma once

#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <stdexcept>

namespace lanewise {

// Lets other threads use what belongs to a JavaScript thread, such as its arrays, until that thread ends.
class Lease {
 public:
  // What was lent stays valid while the result lives. Throws std::runtime_error once the thread has ended.
  [[nodiscard]] std::shared_lock<std::shared_mutex> hold() {
    std::shared_lock lock(mutex_);
    check();
    return lock;
  }

  void check() const {
    if (ended_) throw std::runtime_error("the thread that asked for this work has ended");
  }

  void end() {
    ended_ = true;
    const std::unique_lock untilNobodyHoldsIt(mutex_);
  }

 private:
  std::shared_mutex mutex_;
  std::atomic<bool> ended_ = false;
};

}  // namespace lanewise
