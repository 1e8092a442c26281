#include "queue.h"

namespace lanewise {

void Queue::submit(std::unique_ptr<Batch> batch, Pool& pool) {
  {
    std::lock_guard lock(mutex_);
    if (running_) return waiting_.push_back(std::move(batch));
    start(std::move(batch));
  }
  pool.post(shared_from_this());
}

void Queue::resume() {
  std::lock_guard lock(mutex_);
  halted_ = false;
}

std::shared_ptr<Task> Queue::run(Pool& pool, size_t worker) {
  for (Turn turn; !pool.stopping();) {
    if (running_->startsGraph()) return running_->beginGraph(shared_from_this());
    if (auto launch = running_->advance()) {
      if (!crew_.run(*launch, pool, worker)) break;
    } else if (!finishBatch()) {
      break;
    }
    if (!turn.isOver(pool, worker)) continue;
    pool.postTo(worker, shared_from_this());
    break;
  }
  return nullptr;
}

// The caller holds `mutex_`.
void Queue::start(std::unique_ptr<Batch> batch) {
  running_ = std::move(batch);
  if (halted_) running_->skip();
}

// Returns false when no batch follows.
bool Queue::finishBatch() {
  std::unique_lock lock(mutex_);
  std::unique_ptr<Batch> finished = std::move(running_);
  halted_ |= finished->failure().happened();
  if (halted_) lastFailed_ = finished_ + 1;
  finished_++;
  const bool more = !waiting_.empty();
  if (more) {
    start(std::move(waiting_.front()));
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
