#include "worker.h"

#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <thread>

namespace lanewise {
namespace {

// Enough to destroy a context. A kernel that never ends must not hold the process.
constexpr std::chrono::seconds kPatienceAtExit{2};

class ExitGate {
 public:
  // Never destroyed, as workers outlive static objects.
  static ExitGate& ofProcess() {
    static auto* gate = new ExitGate;
    return *gate;
  }

  // Does not return once the process is ending.
  void enter() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !closed_; });
    inside_++;
  }

  void leave() {
    std::lock_guard lock(mutex_);
    if (--inside_ == 0 && closed_) changed_.notify_all();
  }

  void close() {
    std::unique_lock lock(mutex_);
    if (closed_) return;
    closed_ = true;
    // A wait on the steady clock needs glibc 2.30.
    changed_.wait_until(lock, std::chrono::system_clock::now() + kPatienceAtExit,
                        [&] { return inside_ == 0; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  size_t inside_ = 0;
  bool closed_ = false;
};

}  // namespace

struct Worker::Tasks {
  std::mutex mutex;
  std::condition_variable posted;
  std::condition_variable drained;
  // The first stays here while it runs.
  std::deque<std::function<void()>> list;
  bool orphaned = false;

  void run() {
    std::unique_lock lock(mutex);
    for (;;) {
      posted.wait(lock, [&] { return orphaned || !list.empty(); });
      if (list.empty()) return;
      std::function<void()>& task = list.front();
      lock.unlock();
      ExitGate::ofProcess().enter();
      task();
      task = nullptr;
      ExitGate::ofProcess().leave();
      lock.lock();
      list.pop_front();
      if (list.empty()) drained.notify_all();
    }
  }
};

Worker::Worker() : tasks_(std::make_shared<Tasks>()) {
  std::thread([tasks = tasks_] { tasks->run(); }).detach();
}

Worker::~Worker() {
  std::lock_guard lock(tasks_->mutex);
  tasks_->orphaned = true;
  tasks_->posted.notify_one();
}

void Worker::post(std::function<void()> task) {
  // The task may destroy this worker as soon as the lock is free.
  const std::shared_ptr<Tasks> tasks = tasks_;
  {
    std::lock_guard lock(tasks->mutex);
    tasks->list.push_back(std::move(task));
  }
  tasks->posted.notify_one();
}

void Worker::drain() {
  std::unique_lock lock(tasks_->mutex);
  tasks_->drained.wait(lock, [&] { return tasks_->list.empty(); });
}

void Worker::stopBeforeExit() {
  // Windows ends every other thread before it runs a library's exit handlers.
#ifndef _WIN32
  std::atexit([] { ExitGate::ofProcess().close(); });
#endif
}

}  // namespace lanewise
