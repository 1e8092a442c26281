#include "graph.h"

#include <algorithm>
#include <functional>
#include <queue>

#include "crew.h"

namespace lanewise {
namespace {

// The nanoseconds of work in one strand that repay giving a waiting strand to another worker.
constexpr double kWorkPerHelper = 16'000;

// What the walkers of one run share.
struct Graph {
  Graph(std::vector<uint64_t>& words, FirstFailure& failure, std::shared_ptr<Task> next)
      : words(words), failure(failure), next(std::move(next)) {}

  std::vector<uint64_t>& words;
  FirstFailure& failure;
  std::atomic<bool> hasReady{false};

  // Guards the rest, and the counts in joins.
  std::mutex mutex;
  std::shared_ptr<Task> next;
  size_t walkers = 1;
  // Earliest first, so that a lone walker keeps the order of the recording.
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready;

  size_t takeReady() {
    const size_t place = ready.top();
    ready.pop();
    hasReady.store(!ready.empty(), std::memory_order_relaxed);
    return place;
  }
};

// Follows one strand after another, until none is ready.
class Walker final : public Task {
 public:
  Walker(std::shared_ptr<Graph> graph, size_t place) : graph_(std::move(graph)), place_(place) {}

  std::shared_ptr<Task> run(Pool& pool, size_t worker) override {
    Graph& graph = *graph_;
    for (Turn turn; !pool.stopping();) {
      const bool isOver = place_ == graph.words.size() || graph.failure.happened();
      uint64_t* command = graph.words.data() + place_;
      if (isOver || kindOf(command) == CommandKind::kJoin) {
        const std::lock_guard lock(graph.mutex);
        if (graph.ready.empty() || graph.failure.happened())
          return --graph.walkers == 0 ? std::move(graph.next) : nullptr;
        place_ = graph.takeReady();
        work_ = 0;
        continue;
      }
      place_ += lengthOf(command);
      if (kindOf(command) >= CommandKind::kGraph) {
        steer(command);
      } else if (auto launch = begin(command, pool); launch && !crew_.run(*launch, pool, worker)) {
        break;
      }
      if (!turn.isOver(pool, worker)) continue;
      pool.postTo(worker, shared_from_this());
      break;
    }
    return nullptr;
  }

 private:
  std::optional<Launch> begin(uint64_t* command, Pool& pool) {
    Graph& graph = *graph_;
    const auto launch = decode(command, graph.failure);
    if (launch && graph.hasReady.load(std::memory_order_relaxed) && launch->end > 0 &&
        workersWorthWaking(*launch) < pool.size()) {
      work_ += launch->work();
      if (work_ >= kWorkPerHelper) startHelper(pool);
    }
    return launch;
  }

  void startHelper(Pool& pool) {
    Graph& graph = *graph_;
    work_ = 0;
    std::unique_lock lock(graph.mutex);
    if (graph.ready.empty() || graph.walkers >= pool.size()) return;
    graph.walkers++;
    auto helper = std::make_shared<Walker>(graph_, graph.takeReady());
    lock.unlock();
    pool.post(std::move(helper));
  }

  void steer(uint64_t* command) {
    uint64_t* words = command + 1;
    switch (kindOf(command)) {
      case CommandKind::kJump:
        place_ = words[0];
        return;
      case CommandKind::kChoose:
        place_ = words[1 + std::min<size_t>(*pointer<uint32_t>(words[0]), lengthOf(command) - 3)];
        return;
      case CommandKind::kTest: {
        uint64_t& passes = words[3];
        if (words[1]) *pointer<uint32_t>(words[1]) = passes;
        const bool ends = passes == words[2] || (words[0] && *pointer<uint32_t>(words[0]) == 0);
        passes = ends ? 0 : (passes + 1) & INT32_MAX;
        if (ends) place_ = words[4];
        return;
      }
      case CommandKind::kRelease:
        return release(words[0]);
      default:
        return;
    }
  }

  void release(size_t place) {
    Graph& graph = *graph_;
    uint64_t* join = &graph.words[place];
    const std::lock_guard lock(graph.mutex);
    if (++join[2] < join[1]) return;
    // A loop comes here again.
    join[2] = 0;
    graph.ready.push(place + lengthOf(join));
    graph.hasReady.store(true, std::memory_order_relaxed);
  }

  const std::shared_ptr<Graph> graph_;
  Crew crew_{*this};
  size_t place_;
  // What this strand has cost while another was waiting.
  double work_ = 0;
};

}  // namespace

std::shared_ptr<Task> walkGraph(std::vector<uint64_t>& words, FirstFailure& failure,
                                std::shared_ptr<Task> next) {
  return std::make_shared<Walker>(std::make_shared<Graph>(words, failure, std::move(next)), 0);
}

}  // namespace lanewise
