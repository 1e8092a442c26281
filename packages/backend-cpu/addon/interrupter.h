// `posix` and `windows` each implement this.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>

namespace lanewise {

// The calling convention is described in src/c/kernel-abi.ts.
using Entry = uint32_t (*)(const uint64_t* words, uint64_t begin, uint64_t end, void* scratch);

// Gets one thread out of a kernel that may be endless. A kernel holds no lock and owns nothing, so the thread
// can leave it at any instruction.
class Interrupter {
 public:
  // Runs `body`, with this thread as the one to interrupt.
  void watch(const std::function<void()>& body);

  // Calls `entry`. Returns 0 early, or at once, if this thread is watched and is interrupted.
  static uint32_t call(Entry entry, const uint64_t* words, uint64_t begin, uint64_t end, void* scratch);

  // For any other thread, and final. In a POSIX program that handles SIGURG itself, a running kernel is left
  // to finish.
  void interrupt();

 private:
  struct Thread;

  // The lock keeps the thread from ending while it is being interrupted.
  void setThread(Thread* thread) {
    std::lock_guard lock(mutex_);
    thread_ = thread;
  }

  std::mutex mutex_;
  Thread* thread_ = nullptr;
  std::atomic<bool> requested_{false};
};

}  // namespace lanewise
