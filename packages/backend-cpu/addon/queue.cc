#include "queue.h"

namespace lanewise {

void Queue::submit(std::unique_ptr<Batch> batch, Pool& pool) {
  {
    std::lock_guard lock(mutex_);
    if (running_) return waiting_.push_back(std::move(batch));
    running_ = std::move(batch);
  }
  pool.post(shared_from_this());
}

std::shared_ptr<Task> Queue::run(Pool& pool, size_t worker) {
  // The turn starts when another task is first seen, which keeps the clock out of the usual path.
  Nanoseconds turnEnds = 0;
  while (!pool.stopping()) {
    if (auto launch = running_->advance()) {
      if (!runAlone(*launch, worker)) return share(*launch, pool, worker, shared_from_this());
    } else if (!finishBatch()) {
      break;
    }
    if (!pool.hasWaiting(worker)) continue;
    if (turnEnds == 0) turnEnds = now() + kTurn;
    if (now() < turnEnds) continue;
    pool.postTo(worker, shared_from_this());
    break;
  }
  return nullptr;
}

// Returns false when no batch follows.
bool Queue::finishBatch() {
  std::unique_lock lock(mutex_);
  std::unique_ptr<Batch> finished = std::move(running_);
  if (finished->refusedGrid()) lastFailed_ = finished_ + 1;
  finished_++;
  const bool more = !waiting_.empty();
  if (more) {
    running_ = std::move(waiting_.front());
    waiting_.pop_front();
  }
  // Once the queue is idle another worker can start it, and must not report first. Holding `mutex_` for that
  // would make the submitting thread wait for the report.
  std::lock_guard inOrder(reporting_);
  lock.unlock();
  report_(std::move(finished));
  return more;
}

}  // namespace lanewise
