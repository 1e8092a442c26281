#include "launch.h"

#include <algorithm>
#include <vector>

namespace lanewise {
namespace {

// The least work that repays bringing in one more worker.
constexpr double kWorkPerWorker = 8'000;

// A launch that was expected to be short is shared after all once it has taken this long.
constexpr Nanoseconds kOverrun = 50'000;

// A chunk is this part of what remains of a range, so chunks shrink towards the end and all workers finish
// together. It is long enough to hide its fixed cost, and no longer than a turn.
constexpr uint64_t kChunkDivisor = 8;
constexpr double kShortestChunk = 2'000;

// Waking a thread takes microseconds, so each member of a large team wakes only a few more.
constexpr int kInvitationsPerChunk = 3;

uint64_t itemsIn(double nanoseconds, double nanosecondsPerItem) {
  return static_cast<uint64_t>(std::clamp(nanoseconds / nanosecondsPerItem, 1.0, 1e18));
}

// Each member of the team owns a contiguous range, the same one at every launch of the same size. When it is
// used up the member takes from the others' ranges, so nothing waits for a member that never arrives.
class SharedLaunch final : public Task, public std::enable_shared_from_this<SharedLaunch> {
 public:
  SharedLaunch(const Launch& launch, std::vector<size_t> team, size_t leader, std::shared_ptr<Task> next)
      : launch_(launch),
        items_(launch.end - launch.begin),
        expectedPerItem_(launch.kernel->cost.nanoseconds()),
        team_(std::move(team)),
        leader_(leader),
        ranges_(team_.size()),
        next_(std::move(next)),
        unfinished_(items_) {
    uint64_t begin = launch.begin;
    for (size_t i = 0; i < ranges_.size(); i++) {
      ranges_[i].next.store(begin, std::memory_order_relaxed);
      begin += items_ / ranges_.size() + (i < items_ % ranges_.size());
      ranges_[i].end = begin;
    }
  }

  bool spent() const override { return unfinished_.load(std::memory_order_relaxed) == 0; }

  std::shared_ptr<Task> run(Pool& pool, size_t worker) override {
    const Nanoseconds start = now();
    const uint64_t done = runChunks(pool, worker, start);
    if (done == 0) return nullptr;
    busy_ += now() - start;
    if (unfinished_.fetch_sub(done) != done) return nullptr;
    launch_.kernel->cost.record(items_, busy_);
    return std::move(next_);
  }

 private:
  struct alignas(kCacheLine) Range {
    std::atomic<uint64_t> next;
    uint64_t end;
  };

  // Returns the number of items that it ran.
  uint64_t runChunks(Pool& pool, size_t worker, Nanoseconds start) {
    const size_t own = std::lower_bound(team_.begin(), team_.end(), worker) - team_.begin();
    double perItem = expectedPerItem_;
    Nanoseconds time = start;
    uint64_t done = 0;
    for (size_t step = 0; step < ranges_.size(); step++) {
      Range& range = ranges_[(own + step) % ranges_.size()];
      uint64_t begin;
      while (const uint64_t count = claim(range, perItem, begin)) {
        if (invite(pool)) time = now();
        launch_.run(begin, begin + count, worker);
        done += count;
        if (pool.stopping()) return done;
        const Nanoseconds after = now();
        if (after - start > kTurn && pool.hasWaiting(worker)) {
          pool.postTo(worker, shared_from_this());
          return done;
        }
        perItem = static_cast<double>(std::max<Nanoseconds>(after - time, 1)) / count;
        time = after;
      }
    }
    return done;
  }

  // Takes the next chunk of a range. Returns its length, which is 0 when the range is used up.
  uint64_t claim(Range& range, double perItem, uint64_t& begin) const {
    const uint64_t firstChunk = std::max<uint64_t>(items_ / ranges_.size() / kChunkDivisor, 1);
    const uint64_t most = std::min(itemsIn(kTurn, perItem), firstChunk);
    const uint64_t least = std::min(itemsIn(kShortestChunk, perItem), most);
    begin = range.next.load(std::memory_order_relaxed);
    while (const uint64_t left = range.end - begin) {
      const uint64_t count = std::min(std::clamp(left / kChunkDivisor, least, most), left);
      if (range.next.compare_exchange_weak(begin, begin + count, std::memory_order_relaxed)) return count;
    }
    return 0;
  }

  // Returns false when the whole team has been invited already.
  bool invite(Pool& pool) {
    if (invited_.load(std::memory_order_relaxed) >= team_.size()) return false;
    for (int i = 0; i < kInvitationsPerChunk; i++) {
      const size_t member = invited_++;
      if (member < team_.size() && team_[member] != leader_) pool.postTo(team_[member], shared_from_this());
    }
    return true;
  }

  // A worker may follow the pointers in this only while it holds items that have not been counted as done.
  const Launch launch_;
  const uint64_t items_;
  const double expectedPerItem_;
  const std::vector<size_t> team_;
  const size_t leader_;
  std::vector<Range> ranges_;
  std::shared_ptr<Task> next_;
  std::atomic<size_t> invited_{0};
  alignas(kCacheLine) std::atomic<uint64_t> unfinished_;
  std::atomic<Nanoseconds> busy_{0};
};

// Runs ever longer steps, and watches the clock: the last launch may be a poor guide to this one.
bool runWatched(Launch& launch, size_t worker) {
  const Nanoseconds start = now();
  const uint64_t first = launch.begin;
  Nanoseconds elapsed = 0;
  for (uint64_t step = 1; launch.begin < launch.end && elapsed < kOverrun; step *= 4) {
    const uint64_t end = std::min(launch.begin + step, launch.end);
    launch.run(launch.begin, end, worker);
    launch.begin = end;
    elapsed = now() - start;
  }
  launch.kernel->cost.record(launch.begin - first, elapsed);
  return launch.begin == launch.end;
}

}  // namespace

double workersWorthUsing(const Launch& launch) {
  const double items = static_cast<double>(launch.end - launch.begin);
  return std::min(items, items * launch.kernel->cost.nanoseconds() / kWorkPerWorker);
}

bool runAlone(Launch& launch, size_t worker) {
  if (launch.begin == launch.end) return true;
  if (workersWorthUsing(launch) >= 2) return false;
  if (launch.kernel->cost.learned() && launch.end - launch.begin > 1) return runWatched(launch, worker);
  launch.run(launch.begin, launch.end, worker);
  return true;
}

std::shared_ptr<Task> share(const Launch& launch, Pool& pool, size_t worker, std::shared_ptr<Task> next) {
  const double width = std::clamp(workersWorthUsing(launch), 1.0, static_cast<double>(pool.size()));
  return std::make_shared<SharedLaunch>(launch, pool.chooseTeam(worker, static_cast<size_t>(width)), worker,
                                        std::move(next));
}

}  // namespace lanewise
