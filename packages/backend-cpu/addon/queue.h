#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "batch.h"
#include "crew.h"

namespace lanewise {

// Runs batches in order. It is in the pool only while it has work, and on one worker at a time.
class Queue final : public Task {
 public:
  // Called on a worker, in order. Whatever it captures lives until the last command has left the pool.
  using Report = std::function<void(std::unique_ptr<Batch>)>;

  explicit Queue(Report report) : report_(std::move(report)) {}

  // One thread at a time may call this.
  void submit(std::unique_ptr<Batch> batch, Pool& pool);

  // After a failure, batches end without running until this is called. The queue must be idle.
  void resume();

  // Whether the batch has run to its end, and no later one has failed. Batches count from 1.
  bool hasSucceeded(uint64_t batch) const { return batch <= finished_ && batch > lastFailed_; }

  std::shared_ptr<Task> run(Pool& pool, size_t worker) override;

 private:
  void start(std::unique_ptr<Batch> batch);
  bool finishBatch();

  const Report report_;
  Crew crew_{*this};
  std::mutex reporting_;
  std::mutex mutex_;
  std::deque<std::unique_ptr<Batch>> waiting_;
  bool halted_ = false;
  // Null when the queue is idle. Otherwise only the worker that runs the queue changes it.
  std::unique_ptr<Batch> running_;
  std::atomic<uint64_t> finished_{0};
  std::atomic<uint64_t> lastFailed_{0};
};

}  // namespace lanewise
