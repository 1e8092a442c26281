#include "pool.h"

#include <algorithm>
#include <functional>
#include <thread>
#include <tuple>
#include <utility>

#include "cores.h"
#include "threads.h"

namespace lanewise {
namespace {

// A kernel's frame takes up to half of it.
constexpr size_t kStackBytes = size_t{8} << 20;

// Long enough to outlast a round trip through JavaScript.
constexpr Nanoseconds kSpin = 200'000;
// Long enough to outlast the small launches between two large ones.
constexpr Nanoseconds kLinger = 50'000;
constexpr int kPollsPerYield = 32;

// A yield to a thread that does not yield back costs a whole time slice, while a sleeper is woken at once.
// So after one such yield, a worker spends a while spinning very briefly, with no yields.
constexpr Nanoseconds kSlowYield = 1'000'000;
constexpr Nanoseconds kCrowdedSpell = 50'000'000;
constexpr Nanoseconds kCrowdedSpin = 20'000;

}  // namespace

std::shared_ptr<Pool> Pool::start(const std::vector<int>& cores) {
  auto pool = std::make_shared<Pool>(cores.size());
  for (size_t index = 0; index < cores.size(); index++) {
    pool->workers_[index].core = cores[index];
    try {
      startDetached(kStackBytes,
                    [pool, index] { pool->workers_[index].interrupter.watch([&] { pool->work(index); }); });
    } catch (...) {
      pool->stop();
      throw;
    }
  }
  return pool;
}

void Pool::stop() {
  stopping_ = true;
  for (Worker& worker : workers_) {
    worker.interrupter.interrupt();
    rouse(worker);
  }
}

void Pool::post(std::shared_ptr<Task> task) {
  // Among equals, avoid the core that the caller is using, and then avoid a wake-up.
  const int here = currentCore();
  const auto cost = [here](const Worker& worker) {
    return std::tuple(worker.load.load(), here != kNoCore && worker.core == here, worker.asleep.load());
  };
  const auto best = std::min_element(workers_.begin(), workers_.end(),
                                     [&](const Worker& a, const Worker& b) { return cost(a) < cost(b); });
  postTo(best - workers_.begin(), std::move(task));
}

void Pool::postTo(size_t index, std::shared_ptr<Task> task) {
  Worker& worker = workers_[index];
  bool busy;
  {
    std::lock_guard lock(worker.mutex);
    // A worker that is held up must not collect invitations to launches that ended without it.
    while (!worker.inbox.empty() && worker.inbox.back()->spent()) {
      worker.inbox.pop_back();
      worker.waiting--;
      worker.load--;
    }
    worker.inbox.push_back(std::move(task));
    busy = worker.load++ > 0;
    worker.waiting++;
  }
  worker.wake.notify_one();
  if (!busy) return;

  // A worker that became idle after the choice was made may already have looked here, and gone to sleep.
  const auto idle = std::find_if(workers_.begin(), workers_.end(), [](Worker& w) { return w.load == 0; });
  if (idle != workers_.end()) rouse(*idle);
}

void Pool::postNear(size_t preferred, size_t self, std::shared_ptr<Task> task) {
  size_t best = preferred;
  for (size_t step = 1; step < size() && (best == self || workers_[best].load > 0); step++) {
    const size_t other = (preferred + step) % size();
    if (other != self && (best == self || workers_[other].load < workers_[best].load)) best = other;
  }
  postTo(best, std::move(task));
}

WorkerCounters Pool::counters(size_t index) const {
  const Worker& worker = workers_[index];
  return {worker.core, worker.tasks, worker.wakeUps, worker.asleep};
}

void Pool::work(size_t index) {
  Worker& self = workers_[index];
  if (self.core != kNoCore && !pinThisThread(self.core)) self.core = kNoCore;

  while (!stopping()) {
    std::shared_ptr<Task> task = spinForTask(self);
    if (!task) {
      sleep(self);
      continue;
    }
    self.tasks++;
    while (task && !stopping()) task = task->run(*this, index);
    self.load--;
  }
}

// Asks `isOver` until it is true or the time is up. Its argument says when a costlier look is due.
template <typename Condition>
bool Pool::spin(Worker& self, Nanoseconds longest, const Condition& isOver) {
  Nanoseconds time = now();
  const bool crowded = time < self.crowdedUntil;
  const Nanoseconds deadline = time + (crowded ? kCrowdedSpin : longest);
  while (time < deadline && !stopping()) {
    for (int poll = 0; poll < kPollsPerYield; poll++) {
      if (isOver(poll == 0)) return true;
      relax();
    }
    if (!crowded) std::this_thread::yield();
    const Nanoseconds before = std::exchange(time, now());
    if (!crowded && time - before > kSlowYield) self.crowdedUntil = time + kCrowdedSpell;
  }
  return false;
}

bool Pool::lingerIdly(Worker& self, const std::function<bool()>& isReady) {
  const auto isOverloaded = [](const Worker& other) { return other.load > 1 && other.waiting > 0; };
  self.load--;
  spin(self, kLinger, [&](bool looksAround) {
    return isReady() || self.waiting > 0 ||
           (looksAround && std::any_of(workers_.begin(), workers_.end(), isOverloaded));
  });
  self.load++;
  return isReady();
}

std::shared_ptr<Task> Pool::spinForTask(Worker& self) {
  std::shared_ptr<Task> task = take(self, self);
  const auto finds = [&](bool looksAround) {
    task = take(self, self);
    if (!task && looksAround) task = steal(self, true);
    return task != nullptr;
  };
  // A task that is still waiting for an idle worker belongs to one that is not being scheduled.
  return task || spin(self, kSpin, finds) ? task : steal(self, false);
}

std::shared_ptr<Task> Pool::take(Worker& from, Worker& self) {
  if (from.waiting == 0) return nullptr;
  std::lock_guard lock(from.mutex);
  if (from.inbox.empty()) return nullptr;
  std::shared_ptr<Task> task = std::move(from.inbox.front());
  from.inbox.pop_front();
  from.waiting--;
  if (&from != &self) {
    self.load++;
    from.load--;
  }
  return task;
}

std::shared_ptr<Task> Pool::steal(Worker& self, bool onlyFromBusy) {
  for (Worker& other : workers_) {
    if (onlyFromBusy && other.load < 2) continue;
    if (auto task = take(other, self)) return task;
  }
  return nullptr;
}

void Pool::sleep(Worker& self) {
  std::unique_lock lock(self.mutex);
  while (self.inbox.empty() && !self.roused) {
    self.asleep = true;
    self.wake.wait(lock);
    self.asleep = false;
    self.wakeUps++;
  }
  self.roused = false;
}

void Pool::rouse(Worker& worker) {
  {
    std::lock_guard lock(worker.mutex);
    worker.roused = true;
  }
  worker.wake.notify_one();
}

}  // namespace lanewise
