// Drives the addon's pool without Node, for the sanitizers. Exits with 0 when every result is right.
#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <thread>

#include "../addon/cores.h"
#include "../addon/queue.h"

using namespace lanewise;

namespace {

constexpr uint32_t kLength = 40'000;

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::exit(1);
}

uint64_t word(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// Depends on order, and on running exactly once. Its plain accesses show ThreadSanitizer any missing
// ordering.
uint32_t step(const uint64_t* words, uint64_t begin, uint64_t end, void* scratch) {
  auto* data = reinterpret_cast<uint32_t*>(words[3]);
  auto* addend = static_cast<volatile uint32_t*>(scratch);
  *addend = static_cast<uint32_t>(words[5]);
  for (uint64_t i = begin; i < end; i++) data[i] = data[i] * 3 + *addend;
  return 0;
}

constexpr uint32_t kBins = 1500;

// Counts items into bins, as a compiled kernel does. ThreadSanitizer sees any plain update that is not safe.
uint32_t tally(const uint64_t* words, uint64_t begin, uint64_t end, void* scratch) {
  const auto& orders = *static_cast<const WrittenOrders*>(scratch);
  auto* real = reinterpret_cast<uint32_t*>(words[3]);
  auto* own = reinterpret_cast<uint32_t*>(word(scratch) + orders.totals);
  const bool isPrivate = orders.room >= kBins * 4;
  if (orders.duty == Duty::kMerge) {
    for (uint32_t bin = orders.part; isPrivate && bin < kBins; bin += orders.parts) real[bin] += own[bin];
    return 0;
  }
  if (isPrivate && orders.duty == Duty::kFirst) std::fill_n(own, kBins, 0);
  for (uint64_t i = begin; i < end; i++) {
    if (isPrivate || orders.duty == Duty::kAlone) {
      (isPrivate ? own : real)[i % kBins]++;
    } else {
      __atomic_fetch_add(&real[i % kBins], 1, __ATOMIC_RELAXED);
    }
  }
  return 0;
}

constexpr uint32_t kSite = 9;

// Fails in every item from the middle on, so that several workers report at once.
uint32_t failLate(const uint64_t* words, uint64_t, uint64_t end, void*) {
  return end > words[0] / 2 ? kSite : 0;
}

// What one queue works on, beside the same work done in order.
struct Stream {
  Block data{kLength * 4};
  Block other{kLength * 4};
  std::vector<uint32_t> expected = std::vector<uint32_t>(kLength);
  std::vector<uint32_t> expectedOther = std::vector<uint32_t>(kLength);
  size_t submitted = 0;
  size_t reported = 0;
  size_t failures = 0;
};

struct World {
  explicit World(size_t workers) {
    const auto scratch = std::make_shared<Scratch>(64, workers);
    const auto totals = std::make_shared<Scratch>(kBins * 4, workers);
    // Costs that make launches run alone, on part of the pool, on all of it, and as measured.
    for (double cost : {1.0, 5.0, 1000.0, HUGE_VAL}) {
      kernels.emplace_back(new Kernel{step, {1, 1, 1}, {1, 1, 1}, ItemCost(cost), scratch});
      tallies.emplace_back(new Kernel{tally, {1, 1, 1}, {1, 1, 1}, ItemCost(cost), scratch, true, totals});
      failing.emplace_back(new Kernel{failLate, {1, 1, 1}, {1, 1, 1}, ItemCost(cost), scratch});
    }
  }

  std::vector<std::unique_ptr<Kernel>> kernels;
  std::vector<std::unique_ptr<Kernel>> tallies;
  std::vector<std::unique_ptr<Kernel>> failing;
  Stream streams[4];
  std::mutex mutex;
  std::condition_variable progress;
};

void append(std::vector<uint64_t>& words, CommandKind kind, std::initializer_list<uint64_t> operands) {
  words.push_back(static_cast<uint64_t>(kind) | (operands.size() + 1) << 32);
  words.insert(words.end(), operands);
}

void appendRandomCommand(std::vector<uint64_t>& words, World& world, Stream& stream, std::mt19937& random) {
  const uint32_t count = random() % (random() % 3 ? 64 : kLength) + 1;
  const uint64_t value = random() & UINT32_MAX;
  const uint64_t data = word(stream.data.data());
  const uint64_t kernel = word(world.kernels[random() % world.kernels.size()].get());
  switch (random() % 10) {
    case 0:
      append(words, CommandKind::kFill, {data, count * 4, value << 32 | value});
      std::fill_n(stream.expected.begin(), count, value);
      return;
    case 1:
      append(words, CommandKind::kCopy, {word(stream.other.data()), count * 4, data});
      std::copy_n(stream.expected.begin(), count, stream.expectedOther.begin());
      return;
    case 2:
    case 3:
      append(words, CommandKind::kLaunch,
             {word(world.tallies[random() % world.tallies.size()].get()), count, 1, 1, data});
      for (uint32_t i = 0; i < count; i++) stream.expected[i % kBins]++;
      return;
    case 4:
      append(words, CommandKind::kWrite, {word(stream.other.data()), 12, uint64_t{1} << 32 | count, 1});
      append(words, CommandKind::kLaunchGroupsFrom,
             {kernel, word(stream.other.data()), 0, 0, 0, data, 0, value});
      std::copy_n(std::array<uint32_t, 3>{count, 1, 1}.begin(), 3, stream.expectedOther.begin());
      break;
    default:
      append(words, CommandKind::kLaunch, {kernel, count, 1, 1, data, 0, value});
  }
  for (uint32_t i = 0; i < count; i++) stream.expected[i] = stream.expected[i] * 3 + value;
}

// A loop whose body steps the two blocks in strands of their own.
void appendGraph(std::vector<uint64_t>& words, World& world, Stream& stream, std::mt19937& random) {
  const uint64_t passes = random() % 4;
  const auto appendStep = [&](const Block& block, std::vector<uint32_t>& expected) {
    const uint32_t count = random() % (random() % 2 ? 2 : kLength) + 1;
    const uint64_t kernel = word(world.kernels[random() % world.kernels.size()].get());
    append(words, CommandKind::kLaunch, {kernel, count, 1, 1, word(block.data()), 0, 7});
    for (uint64_t pass = 0; pass < passes; pass++) {
      for (uint32_t i = 0; i < count; i++) expected[i] = expected[i] * 3 + 7;
    }
  };
  constexpr uint64_t kTop = 1, kSecond = 19, kLast = 32, kEnd = 37;
  append(words, CommandKind::kGraph, {});
  append(words, CommandKind::kTest, {0, 0, passes, 0, kEnd});
  append(words, CommandKind::kRelease, {kSecond});
  appendStep(stream.data, stream.expected);
  append(words, CommandKind::kRelease, {kLast});
  append(words, CommandKind::kJoin, {1, 0});
  appendStep(stream.other, stream.expectedOther);
  append(words, CommandKind::kRelease, {kLast});
  append(words, CommandKind::kJoin, {2, 0});
  append(words, CommandKind::kJump, {kTop});
  require(words.size() == kEnd, "the places in the graph are right");
}

// Returns what the pool should let go of once it has stopped.
std::weak_ptr<World> runRound(size_t workers, bool abandon, std::mt19937& random) {
  const auto world = std::make_shared<World>(workers);
  const auto pool = Pool::start(random() % 2 ? chooseCores(workers) : std::vector<int>(workers, kNoCore));
  std::vector<std::shared_ptr<Queue>> queues;
  for (Stream& stream : world->streams) {
    queues.push_back(std::make_shared<Queue>([world, &stream](std::unique_ptr<Batch> batch) {
      std::lock_guard lock(world->mutex);
      require(word(batch->ticket()) == stream.reported++, "batches are reported in order");
      if (batch->failure().happened()) stream.failures += batch->failure().get().site == kSite;
      world->progress.notify_all();
    }));
  }
  const auto drain = [&] {
    std::unique_lock lock(world->mutex);
    for (Stream& stream : world->streams) {
      world->progress.wait(lock, [&] { return stream.reported == stream.submitted; });
    }
  };

  for (int batch = 0; batch < 60; batch++) {
    const size_t index = random() % queues.size();
    Stream& stream = world->streams[index];
    std::vector<uint64_t> words;
    if (random() % 3 == 0) {
      appendGraph(words, *world, stream, random);
    } else {
      for (int left = random() % 6; left >= 0; left--) appendRandomCommand(words, *world, stream, random);
    }
    const auto submit = [&](std::vector<uint64_t> commands) {
      void* ticket = reinterpret_cast<void*>(stream.submitted++);
      queues[index]->submit(std::make_unique<Batch>(std::move(commands), random() % 2, ticket), *pool);
    };
    if (random() % 6 == 0) {
      // Neither the fill after the failure may run, nor the batch behind it.
      std::vector<uint64_t> doomed;
      if (random() % 2) append(doomed, CommandKind::kGraph, {});
      const uint64_t kernel = word(world->failing[random() % world->failing.size()].get());
      append(doomed, CommandKind::kLaunch, {kernel, random() % kLength + 1, 1, 1});
      append(doomed, CommandKind::kFill, {word(stream.data.data()), kLength * 4, 0});
      const size_t failures = stream.failures;
      submit(doomed);
      submit(words);
      drain();
      require(stream.failures == failures + 1, "a failure is reported once, with its site");
      queues[index]->resume();
    }
    submit(std::move(words));
    if (random() % 8 != 0) continue;
    // Lets the next batch find workers spinning, falling asleep or asleep.
    drain();
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 400));
  }

  if (!abandon) {
    drain();
    for (Stream& stream : world->streams) {
      const auto holds = [](const Block& block, const std::vector<uint32_t>& values) {
        return std::equal(values.begin(), values.end(), reinterpret_cast<const uint32_t*>(block.data()));
      };
      require(holds(stream.data, stream.expected), "launches and fills ran once, in order");
      require(holds(stream.other, stream.expectedOther), "copies and writes ran in order");
    }
  }
  pool->stop();
  return world;
}

}  // namespace

int main(int argc, char** argv) {
  std::mt19937 random(1);
  const int rounds = argc > 1 ? std::atoi(argv[1]) : 12;
  for (int round = 0; round < rounds; round++) {
    const size_t workers[] = {1, 2, 3, 7};
    const std::weak_ptr<World> world = runRound(workers[round % 4], round % 3 == 2, random);
    while (!world.expired()) std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  std::puts("ok");
}
