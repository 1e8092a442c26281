#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "clock.h"
#include "interrupter.h"

namespace lanewise {

// Two cache lines on x86, which fetches them in pairs, and one on Apple's processors.
constexpr size_t kCacheLine = 128;

// How long a task runs before it lets one that is waiting for the same worker go first.
constexpr Nanoseconds kTurn = 500'000;

class Pool;

// Tells the processor that this thread is spinning.
inline void relax() {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

// Work for a pool. A task waits for another only while its worker has nothing else to do, and not for long:
// it then returns, and whoever finishes last carries on.
class Task : public std::enable_shared_from_this<Task> {
 public:
  virtual ~Task() = default;
  // Returns the task that this worker should run next, if any.
  virtual std::shared_ptr<Task> run(Pool& pool, size_t worker) = 0;
  // True once running it would do nothing.
  virtual bool spent() const { return false; }
};

struct WorkerCounters {
  int core;
  uint64_t tasks;
  uint64_t wakeUps;
  bool asleep;
};

// Each worker keeps the pool alive, so stopping never has to wait for one.
class Pool {
 public:
  // Starts a worker for each entry, pinned to that core unless it is kNoCore. Throws std::system_error.
  static std::shared_ptr<Pool> start(const std::vector<int>& cores);
  explicit Pool(size_t size) : workers_(size) {}

  // Cuts running kernels short, and drops the tasks that have not begun. Workers leave when their tasks
  // return.
  void stop();
  bool stopping() const { return stopping_.load(std::memory_order_relaxed); }
  size_t size() const { return workers_.size(); }

  // Gives a task to the least loaded worker. For threads outside the pool.
  void post(std::shared_ptr<Task> task);
  void postTo(size_t worker, std::shared_ptr<Task> task);

  // Gives it to `preferred` if that one is idle, and otherwise to the least loaded worker but `self`.
  void postNear(size_t preferred, size_t self, std::shared_ptr<Task> task);

  // Spins until `isReady`, and returns true. It gives up as soon as there is a task for this worker, and
  // otherwise after a short while.
  template <typename Condition>
  bool linger(size_t worker, const Condition& isReady) {
    for (int poll = 0; poll < kEagerPolls; poll++) {
      if (isReady()) return true;
      if (hasWaiting(worker)) return false;
      relax();
    }
    return lingerIdly(workers_[worker], std::cref(isReady));
  }

  // A task asks this when its turn is over, and if so posts itself again and returns.
  bool hasWaiting(size_t worker) const { return workers_[worker].waiting.load(std::memory_order_relaxed); }

  WorkerCounters counters(size_t worker) const;

 private:
  // A few microseconds, in which a worker that lingers reads no clock and does not yield its core.
  static constexpr int kEagerPolls = 128;

  struct alignas(kCacheLine) Worker {
    // Tasks in the inbox, plus the one that is running.
    std::atomic<uint32_t> load{0};
    std::atomic<uint32_t> waiting{0};
    std::atomic<bool> asleep{false};
    std::atomic<int> core;

    alignas(kCacheLine) std::mutex mutex;
    std::condition_variable wake;
    std::deque<std::shared_ptr<Task>> inbox;
    bool roused = false;

    std::atomic<uint64_t> tasks{0};
    std::atomic<uint64_t> wakeUps{0};
    Nanoseconds crowdedUntil = 0;
    Interrupter interrupter;
  };

  void work(size_t index);
  template <typename Condition>
  bool spin(Worker& self, Nanoseconds longest, const Condition& isOver);
  bool lingerIdly(Worker& self, const std::function<bool()>& isReady);
  std::shared_ptr<Task> spinForTask(Worker& self);
  std::shared_ptr<Task> take(Worker& from, Worker& self);
  std::shared_ptr<Task> steal(Worker& self, bool onlyFromBusy);
  void sleep(Worker& self);
  void rouse(Worker& worker);

  std::vector<Worker> workers_;
  std::atomic<bool> stopping_{false};
};

// Tells a task that loops when to post itself again and return. Its turn starts when another task is first
// seen, which keeps the clock out of the usual path.
class Turn {
 public:
  bool isOver(const Pool& pool, size_t worker) {
    if (!pool.hasWaiting(worker)) return false;
    if (ends_ == 0) ends_ = now() + kTurn;
    return now() >= ends_;
  }

 private:
  Nanoseconds ends_ = 0;
};

}  // namespace lanewise
