// Graphs and their executables.
#pragma once

#include <vector>

#include "state.h"

namespace cuda_double {

struct Node {
  CUgraphNode handle;
  Graph* graph;
  CUgraphNodeType type;
  // Places in `graph->nodes`.
  std::vector<size_t> after;
  size_t place;
  // Of the kernel that it was added with.
  CUmodule module = nullptr;

  // What an executable can change.
  struct Work {
    Operation operation;
    // A copy's or a fill's, which the driver will not change in place.
    std::pair<size_t, unsigned> size;
    bool enabled = true;
  } work;

  CUgraphConditionalHandle condition = 0;
  bool repeats = false;
  std::shared_ptr<Graph> body;
  CUgraph body_handle = nullptr;
};

struct Graph {
  // Null for one that is not a body.
  Graph* parent = nullptr;
  std::vector<std::shared_ptr<Node>> nodes;
  // Those made for it that no node has taken.
  std::set<CUgraphConditionalHandle> spare_conditions;
  std::weak_ptr<Executable> executable;
};

struct Executable {
  // Launches of one executable never overlap.
  std::shared_ptr<std::mutex> turn = std::make_shared<std::mutex>();
  std::shared_ptr<const Graph> graph;
  // A launch keeps the map that it was given, so an update makes a new one if that is shared.
  std::shared_ptr<std::map<const Node*, Node::Work>> work;
};

Operation LaunchOf(const Executable& executable);

}  // namespace cuda_double
