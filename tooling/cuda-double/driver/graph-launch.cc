// Runs an executable graph, in an order that shows up a missing edge.
#include <queue>
#include <utility>

#include "graph.h"

namespace cuda_double {
namespace {

using WorkMap = std::map<const Node*, Node::Work>;

Outcome RunGraph(const Graph& graph, const WorkMap& work, Conditions& conditions);

// A value serves one test, so a condition that is not set again is caught.
Outcome RunConditional(const Node& node, const WorkMap& work, Conditions& conditions) {
  do {
    const std::optional<unsigned> value = std::exchange(conditions.at(node.condition), std::nullopt);
    if (!value)
      return {Violation("a condition was tested and not set", CUDA_ERROR_LAUNCH_FAILED), "undefined"};
    if (*value == 0) break;
    if (const Outcome outcome = RunGraph(*node.body, work, conditions); outcome.code != 0) return outcome;
  } while (node.repeats);
  return {};
}

Outcome RunGraph(const Graph& graph, const WorkMap& work, Conditions& conditions) {
  const auto& nodes = graph.nodes;
  std::vector<size_t> awaited(nodes.size());
  std::vector<std::vector<size_t>> waiters(nodes.size());
  // The latest node that can run goes first.
  std::priority_queue<size_t> ready;
  for (const auto& node : nodes) {
    awaited[node->place] = node->after.size();
    for (size_t earlier : node->after) waiters[earlier].push_back(node->place);
    if (node->after.empty()) ready.push(node->place);
  }
  while (!ready.empty()) {
    const Node& node = *nodes[ready.top()];
    ready.pop();
    const Node::Work& own = work.at(&node);
    Outcome outcome;
    if (node.body) outcome = RunConditional(node, work, conditions);
    if (own.operation && own.enabled) outcome = own.operation();
    if (outcome.code != 0) return outcome;
    for (size_t waiter : waiters[node.place]) {
      if (--awaited[waiter] == 0) ready.push(waiter);
    }
  }
  return {};
}

}  // namespace

Operation LaunchOf(const Executable& executable) {
  return [executable]() -> Outcome {
    const std::lock_guard lock(*executable.turn);
    Conditions conditions;
    for (const auto& [node, work] : *executable.work) {
      if (node->body) conditions[node->condition];
    }
    running_conditions = &conditions;
    const Outcome outcome = RunGraph(*executable.graph, *executable.work, conditions);
    running_conditions = nullptr;
    return outcome;
  };
}

}  // namespace cuda_double
