#include "traffic.h"

#include <unordered_map>

namespace lanewise::cuda {

Traffic& Traffic::of(CUctx_st* context) {
  static std::mutex mutex;
  static auto& all = *new std::unordered_map<CUctx_st*, Traffic>;
  const std::lock_guard lock(mutex);
  return all[context];
}

void Traffic::enter() {
  std::unique_lock lock(mutex_);
  jobEnded_.wait(lock, [&] { return jobs_.empty(); });
  batches_++;
  running_++;
}

void Traffic::leave(const std::function<void()>& report) {
  running_--;
  report();
  std::unique_lock lock(mutex_);
  if (--batches_ == 0) runJobs(lock);
}

void Traffic::whenIdle(Job kind, std::function<void()> job) {
  std::unique_lock lock(mutex_);
  jobs_.emplace_back(kind, std::move(job));
  frees_ += kind == Job::kFree;
  if (batches_ == 0 && jobs_.size() == 1) runJobs(lock);
}

void Traffic::awaitFrees() {
  std::unique_lock lock(mutex_);
  jobEnded_.wait(lock, [&] { return frees_ == 0; });
}

void Traffic::runJobs(std::unique_lock<std::mutex>& lock) {
  while (!jobs_.empty()) {
    auto& [kind, job] = jobs_.front();
    lock.unlock();
    job();
    job = nullptr;
    lock.lock();
    frees_ -= kind == Job::kFree;
    jobs_.pop_front();
    jobEnded_.notify_all();
  }
}

}  // namespace lanewise::cuda
