#pragma once

#include <pthread.h>
#include <setjmp.h>

#include <atomic>
#include <cstdint>
#include <mutex>

namespace lanewise {

// The calling convention is described in src/c/kernel-abi.ts.
using Entry = uint32_t (*)(const uint64_t* words, uint64_t begin, uint64_t end, void* scratch);

// Gets one thread out of a kernel that may be endless. A kernel holds no lock and owns nothing, so a signal's
// handler can jump out of it at any instruction.
class Interrupter {
 public:
  // The thread calls these before its first kernel and after its last.
  void attach();
  void detach();

  // Calls `entry`. Returns 0 early, or at once, if this thread is attached and is interrupted.
  static uint32_t call(Entry entry, const uint64_t* words, uint64_t begin, uint64_t end, void* scratch);

  // For any thread, and final. In a program that handles SIGURG itself, a running kernel is left to finish.
  void interrupt();

 private:
  static void onSignal(int);

  std::mutex mutex_;
  pthread_t thread_;
  std::atomic<bool> requested_{false};
  std::atomic<bool> inKernel_{false};
  sigjmp_buf escape_;
};

}  // namespace lanewise
