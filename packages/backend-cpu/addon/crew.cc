#include "crew.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace lanewise {
namespace {

// The least work that repays waking one more worker.
constexpr double kWorkPerWaking = 8'000;
// What a helper that is already there adds to a launch.
constexpr double kCostPerHelper = 600;

// A launch that was expected to be short is shared after all once it has taken this long.
constexpr Nanoseconds kOverrun = 50'000;
// One worker gets this part of the time that several take, to show that it is quicker.
constexpr double kHeadStart = 1.0 / 16;

// A chunk is this part of what remains of a range, so chunks shrink towards the end and all workers finish
// together. It is long enough to hide its fixed cost, and no longer than a turn.
constexpr uint32_t kChunkDivisor = 4;
constexpr double kShortestChunk = 1'000;
constexpr uint64_t kMaxUnits = INT32_MAX;

// Waking a thread takes microseconds, so each member of a large crew wakes only a few more.
constexpr int kInvitationsPerChunk = 3;

// Clearing and merging this many bytes of totals for each nanosecond of a worker's share adds up to half to
// it. Contended atomics would multiply it.
constexpr double kTotalsPerNanosecond = 4;
constexpr double kLeastRoom = 4096;
// For the first launch of a kernel whose cost is unknown.
constexpr double kGuessPerThread = 4;

uint64_t itemsIn(double nanoseconds, double nanosecondsPerItem, double most = 1e18) {
  return static_cast<uint64_t>(std::clamp(nanoseconds / nanosecondsPerItem, 1.0, most));
}

double perItem(Nanoseconds elapsed, uint64_t items) {
  return static_cast<double>(std::max<Nanoseconds>(elapsed, 1)) / items;
}

bool mayBeLong(const Launch& launch) {
  return std::max(launch.items() * launch.kernel->cost.estimate(), launch.work()) > kOverrun;
}

uint32_t roomForTotals(const Kernel& kernel, double items, double nanosecondsPerItem) {
  if (!kernel.totals) return 0;
  const double guess = kGuessPerThread * kernel.span[0] * kernel.span[1] * kernel.span[2];
  const double work = items * (std::isinf(nanosecondsPerItem) ? guess : nanosecondsPerItem);
  return std::clamp<double>(work * kTotalsPerNanosecond, kLeastRoom, kernel.totals->bytesEach());
}

}  // namespace

double workersWorthWaking(const Launch& launch) {
  return std::min<double>(launch.items(), launch.work() / kWorkPerWaking);
}

// Holds a seat, and keeps the crew alive.
class Crew::Helper final : public Task {
 public:
  // The seat's count must include it already.
  Helper(Crew& crew, size_t seat) : owner_(crew.owner_.shared_from_this()), crew_(crew), seat_(seat) {}
  ~Helper() override { crew_.seats_[seat_].helpers--; }

  std::shared_ptr<Task> run(Pool& pool, size_t worker) override { return crew_.help(seat_, pool, worker); }

  bool spent() const override {
    return std::none_of(crew_.seats_.begin(), crew_.seats_.end(), std::mem_fn(&Seat::hasUnclaimed));
  }

 private:
  const std::shared_ptr<Task> owner_;
  Crew& crew_;
  const size_t seat_;
};

bool Crew::plan(Launch launch, Pool& pool, size_t worker) {
  pace_ = &launch.pace();
  const bool contends = launch.kernel->contends;
  const bool isTimed = mayBeLong(launch) || contends || !pace_->isSteady || samples();
  const double work = launch.work();
  // Helpers are worth waking for a run of short launches too.
  demand_ = work < 4 * kCostPerHelper ? demand_ * 0.9 : std::min(demand_ + work, 8 * kWorkPerWaking);
  const bool isShort = widthFor(launch, work, pool) == 1;
  if (isShort && !isTimed) {
    launch.run(launch.begin, launch.end, worker, {Duty::kAlone});
    return true;
  }
  if (isShort || (contends && pace_->choosesAlone())) runWatched(launch, !isShort, pool, worker);
  return launch.items() == 0 || share(launch, isTimed, pool, worker);
}

// True for one launch in eight, in no rhythm that a chain of kernels could share.
bool Crew::samples() {
  dice_ = dice_ * 1664525 + 1013904223;
  return dice_ >> 29 == 0;
}

size_t Crew::widthFor(const Launch& launch, double work, const Pool& pool) const {
  // `work / width + width * kCostPerHelper` is least at the square root.
  const double withHelpersThere = demand_ < 4 * kWorkPerWaking ? 0 : std::sqrt(work / kCostPerHelper);
  const double most = std::min<uint64_t>(launch.items(), pool.size());
  return std::clamp(std::max(work / kWorkPerWaking, withHelpersThere), 1.0, most);
}

// Runs ever longer steps alone, and watches the clock, as the last launch may be a poor guide to this one. It
// leaves in `launch` what had better be shared. In a race, that is once it has fallen behind the shared pace.
void Crew::runWatched(Launch& launch, bool isRacing, Pool& pool, size_t worker) {
  ItemCost& cost = launch.kernel->cost;
  const double rival = pace_->shared;
  const double patience = isRacing ? launch.items() * rival * kHeadStart : kOverrun;
  const uint64_t first = launch.begin;
  const Nanoseconds start = now();
  double pace = cost.estimate();
  for (uint64_t step = itemsIn(std::min<double>(patience, kOverrun), pace); launch.items() > 0;) {
    const uint64_t end = launch.begin + std::min(step, launch.items());
    launch.run(launch.begin, end, worker, {Duty::kAlone});
    launch.begin = end;
    const Nanoseconds elapsed = now() - start;
    pace = perItem(elapsed, end - first);
    const bool isLate = elapsed > patience && (!isRacing || pace > rival);
    if ((isLate && pool.size() > 1) || (elapsed > kTurn && pool.hasWaiting(worker)) || pool.stopping()) break;
    step = itemsIn(std::clamp(elapsed, kOverrun, kTurn), pace, 8.0 * step);
  }
  cost.recordWork(*pace_, pace);
  if (isRacing) pace_->recordElapsed(true, pace);
}

bool Crew::share(const Launch& launch, bool isTimed, Pool& pool, size_t worker) {
  if (seats_.empty()) seats_ = std::vector<Seat>(pool.size());
  const size_t width = widthFor(launch, launch.items() * launch.kernel->cost.expected(*pace_), pool);
  const size_t seat = worker % width;
  open(launch, width, seat, isTimed);

  const Stint own = work(seat, true, pool, worker);
  if (own.isCutShort) comeBackLater(seat, pool, worker);
  const uint64_t awaited = awaited_ -= own.units;
  const auto isOver = [&] { return reported_.load(std::memory_order_acquire) == awaited; };
  if (own.isCutShort || !pool.linger(worker, isOver)) {
    awaited_ = 0;
    if (reported_.fetch_sub(awaited) != awaited) return false;
  }
  close();
  return true;
}

void Crew::open(const Launch& launch, size_t width, size_t leadersSeat, bool isTimed) {
  const uint64_t itemsPerUnit = (launch.items() - 1) / kMaxUnits + 1;
  const uint64_t units = (launch.items() - 1) / itemsPerUnit + 1;
  const double expected = launch.kernel->cost.expected(*pace_);
  const float perUnit = expected * itemsPerUnit;
  // Where the estimate sets no bound, the pace of earlier launches must not put a whole range in one chunk.
  const uint32_t longestChunk =
      mayBeLong(launch) ? std::max<uint64_t>(units / width / kChunkDivisor, 1) : units;
  const uint32_t room = roomForTotals(*launch.kernel, static_cast<double>(launch.items()) / width, expected);
  open_ = {launch, itemsPerUnit, perUnit, longestChunk, room, static_cast<uint16_t>(leadersSeat), isTimed};
  if (width_ != width) width_ = width;
  awaited_ += units;
  if (isTimed) openedAt_ = now();

  const uint32_t firstChunk = ChunkSizes::at(perUnit, longestChunk).of(units / width);
  for (size_t seat = 0; seat < width; seat++) {
    const auto edge = [&](size_t before) { return static_cast<uint32_t>(units * before / width); };
    seats_[seat].firstChunk = firstChunk;
    seats_[seat].range.store({edge(seat), edge(seat + 1)}, std::memory_order_release);
  }
}

void Crew::close() {
  if (!open_.isTimed) return;
  const Launch& launch = open_.launch;
  launch.kernel->cost.recordWork(*pace_, perItem(busy_.load(std::memory_order_relaxed), launch.items()));
  busy_.store(0, std::memory_order_relaxed);
  if (launch.kernel->contends) pace_->recordElapsed(false, perItem(now() - openedAt_, launch.items()));
}

// Gives the owner, if this worker ends a launch that its leader has left.
std::shared_ptr<Task> Crew::help(size_t seat, Pool& pool, size_t worker) {
  for (Turn turn; !pool.stopping();) {
    const Stint own = work(seat, false, pool, worker);
    if (own.units == 0) {
      if (pool.linger(worker, [&] { return seats_[seat].hasUnclaimed(); })) continue;
      break;
    }
    if (reported_.fetch_add(own.units) + own.units == 0) {
      close();
      return owner_.shared_from_this();
    }
    if (!own.isCutShort && !turn.isOver(pool, worker)) continue;
    comeBackLater(seat, pool, worker);
    break;
  }
  return nullptr;
}

// Nobody else may be left to finish the launch.
void Crew::comeBackLater(size_t seat, Pool& pool, size_t worker) {
  seats_[seat].helpers++;
  pool.postTo(worker, std::make_shared<Helper>(*this, seat));
}

// Runs chunks of one launch, from its own range and then from those after it.
Crew::Stint Crew::work(size_t seat, bool leads, Pool& pool, size_t worker) {
  const size_t seats = std::max<size_t>(width_, seat + 1);
  size_t from = seat;
  size_t rangesLeft = seats;
  ChunkSizes sizes{};
  Chunk chunk;
  const auto claimAny = [&] {
    for (; rangesLeft > 0; rangesLeft--, from = from + 1 < seats ? from + 1 : 0) {
      if (seats_[from].claim(from == seat, sizes, chunk)) return true;
    }
    return false;
  };
  __builtin_prefetch(&open_);
  if (!claimAny()) return {};

  const auto& [launch, itemsPerUnit, expected, longestChunk, room, leadersSeat, isTimed] = open_;
  // The leader may be waiting, so a helper reports before it looks further, unless that would cost a merge.
  if (!leads && room == 0) rangesLeft = 1;
  sizes = ChunkSizes::at(expected, longestChunk);
  Stint stint;
  const Nanoseconds start = isTimed ? now() : 0;
  Nanoseconds time = start;
  do {
    if (invite(leadersSeat, pool, worker) && isTimed) time = now();
    launch.run(launch.begin + chunk.begin * itemsPerUnit,
               std::min(launch.begin + chunk.end * itemsPerUnit, launch.end), worker,
               {stint.units == 0 ? Duty::kFirst : Duty::kLater, room});
    stint.units += chunk.end - chunk.begin;
    if (!isTimed) continue;
    const Nanoseconds before = std::exchange(time, now());
    sizes = ChunkSizes::at(perItem(time - before, chunk.end - chunk.begin), longestChunk);
    stint.isCutShort = pool.stopping() || (time - start > kTurn && pool.hasWaiting(worker));
  } while (!stint.isCutShort && claimAny());
  if (room > 0) mergeTotals(seat, worker);
  if (isTimed) busy_.fetch_add(time - start, std::memory_order_relaxed);
  return stint;
}

// Returns false when every seat was taken already.
bool Crew::invite(size_t leadersSeat, Pool& pool, size_t worker) {
  int sent = 0;
  for (size_t seat = 0, width = width_; seat < width && sent < kInvitationsPerChunk; seat++) {
    std::atomic<uint32_t>& helpers = seats_[seat].helpers;
    uint32_t none = 0;
    if (seat == leadersSeat || helpers != 0 || !helpers.compare_exchange_strong(none, 1)) continue;
    pool.postNear(seat, worker, std::make_shared<Helper>(*this, seat));
    sent++;
  }
  return sent > 0;
}

// Each worker starts at a different part, so that they seldom meet.
void Crew::mergeTotals(size_t seat, size_t worker) {
  const uint32_t parts = width_;
  for (uint32_t step = 0; step < parts; step++) {
    const uint32_t part = (seat + step) % parts;
    std::atomic<bool>& isMerging = seats_[part].isMerging;
    while (isMerging.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
    open_.launch.run(0, 1, worker, {Duty::kMerge, open_.room, part, parts});
    isMerging.store(false, std::memory_order_release);
  }
}

Crew::ChunkSizes Crew::ChunkSizes::at(double nanosecondsPerUnit, uint32_t longest) {
  return {static_cast<uint32_t>(itemsIn(kShortestChunk, nanosecondsPerUnit, longest)),
          static_cast<uint32_t>(itemsIn(kTurn, nanosecondsPerUnit, longest))};
}

uint32_t Crew::ChunkSizes::of(uint32_t left) const { return std::clamp(left / kChunkDivisor, least, most); }

bool Crew::Seat::claim(bool isOwn, ChunkSizes sizes, Chunk& chunk) {
  for (Chunk seen = range.load(std::memory_order_acquire); seen.begin < seen.end;) {
    const uint32_t left = seen.end - seen.begin;
    const uint32_t wanted = sizes.most == 0 ? uint32_t{firstChunk} : sizes.of(left);
    const uint32_t count = std::min(wanted, left);
    const uint32_t cut = isOwn ? seen.begin + count : seen.end - count;
    const Chunk front{seen.begin, cut}, back{cut, seen.end};
    chunk = isOwn ? front : back;
    if (range.compare_exchange_weak(seen, isOwn ? back : front, std::memory_order_acquire)) return true;
  }
  return false;
}

bool Crew::Seat::hasUnclaimed() const {
  const Chunk left = range.load(std::memory_order_relaxed);
  return left.begin < left.end;
}

}  // namespace lanewise
