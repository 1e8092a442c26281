#pragma once

#include <vector>

#include "launch.h"
#include "pool.h"

namespace lanewise {

// How many workers a launch of at least one item could keep busy for long enough to repay waking them.
double workersWorthWaking(const Launch& launch);

// Runs the launches of one task, one after another. The task's worker leads. It shares a long launch with
// helpers, which stay for the next one, so a chain of launches needs no lock and no allocation.
//
// Each seat has a contiguous range of the items, the same at every launch of one size, and is offered to the
// same worker. One that has used up its range takes from the far end of the others, so nothing waits for a
// helper that never arrives.
class Crew {
 public:
  explicit Crew(Task& owner) : owner_(owner) {}

  // Returns true if the launch is over. Otherwise the owner must return at once, touching nothing: whichever
  // worker finishes the launch runs it again.
  bool run(const Launch& launch, Pool& pool, size_t worker) {
    if (launch.items() == 0) return true;
    if (launch.items() * launch.kernel->cost.estimate() > kTrifle) return plan(launch, pool, worker);
    launch.run(launch.begin, launch.end, worker, {Duty::kAlone});
    return true;
  }

 private:
  class Helper;

  // A launch that is estimated at fewer nanoseconds than this is not worth a thought.
  static constexpr double kTrifle = 400;

  // Ranges count in units, each of one item or of as many as keep the count within 32 bits.
  struct alignas(8) Chunk {
    uint32_t begin;
    uint32_t end;
  };

  struct ChunkSizes {
    uint32_t least;
    uint32_t most;

    static ChunkSizes at(double nanosecondsPerUnit, uint32_t longest);
    uint32_t of(uint32_t left) const;
  };

  // What one worker has done without a break.
  struct Stint {
    uint64_t units = 0;
    // Another task wants the worker.
    bool isCutShort = false;
  };

  struct Seat {
    // What nobody has claimed. A claim is good for whichever launch is open, and keeps that one open.
    alignas(kCacheLine) std::atomic<Chunk> range{Chunk{0, 0}};
    Hint<uint32_t> firstChunk{1};
    // The helpers that have been invited to it and have not left.
    alignas(kCacheLine) std::atomic<uint32_t> helpers{0};
    // Guards the part of the buffers' totals that has this seat's number.
    std::atomic<bool> isMerging{false};

    // With sizes of 0, as a worker has before its first claim, it takes `firstChunk`.
    bool claim(bool isOwn, ChunkSizes sizes, Chunk& chunk);
    bool hasUnclaimed() const;
  };

  // Only the leader, or a helper that has claimed a chunk and not reported it, may read this.
  struct alignas(kCacheLine) OpenLaunch {
    Launch launch;
    uint64_t itemsPerUnit;
    float nanosecondsPerUnit;
    uint32_t longestChunk;
    uint32_t room;
    uint16_t leadersSeat;
    bool isTimed;
  };

  bool plan(Launch launch, Pool& pool, size_t worker);
  bool samples();
  size_t widthFor(const Launch& launch, double work, const Pool& pool) const;
  void runWatched(Launch& launch, bool isRacing, Pool& pool, size_t worker);
  bool share(const Launch& launch, bool isTimed, Pool& pool, size_t worker);
  void open(const Launch& launch, size_t width, size_t seat, bool isTimed);
  void close();

  std::shared_ptr<Task> help(size_t seat, Pool& pool, size_t worker);
  void comeBackLater(size_t seat, Pool& pool, size_t worker);
  Stint work(size_t seat, bool leads, Pool& pool, size_t worker);
  bool invite(size_t leadersSeat, Pool& pool, size_t worker);
  void mergeTotals(size_t seat, size_t worker);

  // These change seldom.
  Task& owner_;
  std::vector<Seat> seats_;
  Hint<size_t> width_{0};

  OpenLaunch open_{};

  // The units that helpers have run. A leader that leaves takes away what it is waiting for, so the report
  // that ends the launch brings this to 0.
  alignas(kCacheLine) std::atomic<uint64_t> reported_{0};
  std::atomic<Nanoseconds> busy_{0};

  // The leader's own.
  alignas(kCacheLine) uint64_t awaited_ = 0;
  Pace* pace_ = nullptr;
  Nanoseconds openedAt_ = 0;
  // The work of recent launches that helpers could have shared.
  double demand_ = 0;
  uint32_t dice_ = 0;
};

}  // namespace lanewise
