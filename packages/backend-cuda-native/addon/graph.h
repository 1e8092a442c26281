#pragma once

#include "batch.h"
#include "context.h"

namespace lanewise::cuda {

// A graph and its executable. One thread at a time uses it, with the context current.
class Graph {
 public:
  explicit Graph(SharedContext context);
  ~Graph();
  Graph(const Graph&) = delete;

  // Cannot fail, so that no description is lost. It takes effect in `prepare`.
  void describe(GraphDescription description) noexcept { pending_ = std::move(description); }
  // Changes the executable in place if the layout is the same and the driver agrees, or else builds it anew.
  void prepare();
  void launch(CUstream_st* stream);

 private:
  struct Node {
    CUgraphNode_st* handle;
    // How many of a kernel's first parameters are conditions.
    uint32_t conditions;
  };

  void build();
  void update(const GraphDescription& before);
  void destroy();
  template <typename Use>
  void withParams(const Header& step, uint32_t conditions, Use use) const;

  const SharedContext context_;
  const Driver::Graphs driver_;
  GraphDescription description_;
  std::optional<GraphDescription> pending_;
  CUgraph_st* graph_ = nullptr;
  // An update leaves `graph_` with the kernels that it was built with.
  std::vector<std::shared_ptr<const void>> firstModules_;
  CUgraphExec_st* executable_ = nullptr;
  std::vector<Node> nodes_;
  std::vector<uint64_t> conditions_;
};

}  // namespace lanewise::cuda
