#include "graph.h"

#include <cstring>
#include <utility>

namespace lanewise::cuda {
namespace {

const Header& stepAt(const GraphDescription& description, size_t word) {
  return *reinterpret_cast<const Header*>(&description.steps.at(word));
}

bool isOn(const Header& step) { return step.command == 0; }

}  // namespace

Graph::Graph(SharedContext context) : context_(std::move(context)), driver_(context_->driver) {}

Graph::~Graph() {
  try {
    const Current current(*context_);
    destroy();
  } catch (const DriverError&) {
    // The card is lost or the process is ending, and the graph goes with its context.
  }
}

void Graph::prepare() {
  if (pending_) {
    const GraphDescription before = std::exchange(description_, *std::exchange(pending_, std::nullopt));
    if (executable_ && before.layout == description_.layout) {
      try {
        return update(before);
      } catch (const std::exception&) {
        // The driver may refuse a new length or element size. A lost card fails the build too.
      }
    }
    destroy();
  }
  if (!executable_) build();
}

void Graph::launch(CUstream_st* stream) { driver_.cuGraphLaunch(executable_, stream); }

// Launches that are in flight go on.
void Graph::destroy() {
  if (executable_) driver_.cuGraphExecDestroy.attempt(std::exchange(executable_, nullptr));
  if (graph_) driver_.cuGraphDestroy.attempt(std::exchange(graph_, nullptr));
  nodes_.clear();
  conditions_.clear();
  firstModules_.clear();
}

// The parameters point to memory that lasts only while `use` runs.
template <typename Use>
void Graph::withParams(const Header& step, uint32_t conditions, Use use) const {
  NodeParams params;
  std::memset(&params, 0, sizeof params);
  switch (step.kind) {
    case Step::kLaunch: {
      const auto& launch = bodyOf<Launch>(step);
      const auto* given = reinterpret_cast<const uint64_t*>(&launch + 1);
      std::vector<uint64_t> words(given, given + (launch.parameterBytes + 7) / 8);
      for (uint32_t i = 0; i < conditions; i++) words.at(i) = conditions_.at(words[i]);
      ParameterBytes parameters(words.data(), launch.parameterBytes);
      params.type = CU_GRAPH_NODE_TYPE_KERNEL;
      params.kernel.function = launch.function;
      std::memcpy(params.kernel.grid, launch.grid, sizeof launch.grid);
      std::memcpy(params.kernel.block, launch.block, sizeof launch.block);
      params.kernel.sharedBytes = launch.sharedBytes;
      params.kernel.extra = parameters.extra();
      return use(params);
    }
    case Step::kCopy: {
      const auto& [target, source, bytes] = bodyOf<Copy>(step);
      params.type = CU_GRAPH_NODE_TYPE_MEMCPY;
      params.copy.context = context_->handle();
      params.copy.source.memoryType = params.copy.target.memoryType = CU_MEMORYTYPE_DEVICE;
      params.copy.source.device = source;
      params.copy.target.device = target;
      params.copy.extent[0] = bytes;
      params.copy.extent[1] = params.copy.extent[2] = 1;
      return use(params);
    }
    case Step::kSet8:
    case Step::kSet16:
    case Step::kSet32: {
      const auto& [target, count, value] = bodyOf<Set>(step);
      const unsigned elementBytes = 1u << (unsigned(step.kind) - unsigned(Step::kSet8));
      params.type = CU_GRAPH_NODE_TYPE_MEMSET;
      params.set = {target, 0, unsigned(value), elementBytes, count, 1, context_->handle()};
      return use(params);
    }
    case Step::kIf:
    case Step::kWhile:
      params.type = CU_GRAPH_NODE_TYPE_CONDITIONAL;
      params.conditional = {conditions_.at(bodyOf<uint64_t>(step)),
                            step.kind == Step::kIf ? CU_GRAPH_COND_TYPE_IF : CU_GRAPH_COND_TYPE_WHILE, 1,
                            nullptr, context_->handle()};
      return use(params);
    default:
      params.type = CU_GRAPH_NODE_TYPE_EMPTY;
      return use(params);
  }
}

void Graph::build() {
  try {
    firstModules_ = description_.modules;
    driver_.cuGraphCreate(&graph_, 0);
    std::vector<CUgraph_st*> bodies = {graph_};
    std::vector<CUgraphNode_st*> switchedOff;
    const std::vector<uint32_t>& layout = description_.layout;
    for (size_t at = 0, word = 0; at < layout.size(); word += stepAt(description_, word).words) {
      at++;  // The family matters only to the comparison of layouts.
      CUgraph_st* body = bodies.at(layout.at(at++));
      for (uint32_t created = layout.at(at++); created > 0; created--) {
        driver_.cuGraphConditionalHandleCreate(&conditions_.emplace_back(), body, context_->handle(), 0, 0);
      }
      Node node = {nullptr, layout.at(at++)};
      std::vector<CUgraphNode_st*> after(layout.at(at++));
      for (auto& earlier : after) earlier = nodes_.at(layout.at(at++)).handle;
      const Header& step = stepAt(description_, word);
      withParams(step, node.conditions, [&](NodeParams& params) {
        driver_.cuGraphAddNode(&node.handle, body, after.empty() ? nullptr : after.data(), after.size(),
                               &params);
        if (params.type == CU_GRAPH_NODE_TYPE_CONDITIONAL) bodies.push_back(params.conditional.bodies[0]);
      });
      nodes_.push_back(node);
      if (!isOn(step)) switchedOff.push_back(node.handle);
    }
    driver_.cuGraphInstantiateWithFlags(&executable_, graph_, 0);
    for (CUgraphNode_st* node : switchedOff) driver_.cuGraphNodeSetEnabled(executable_, node, 0);
  } catch (...) {
    destroy();
    throw;
  }
}

// The graph itself keeps its first values, and serves only to name the nodes.
void Graph::update(const GraphDescription& before) {
  size_t oldWord = 0, newWord = 0;
  for (const Node& node : nodes_) {
    const Header& old = stepAt(before, oldWord);
    const Header& step = stepAt(description_, newWord);
    if (old.kind != step.kind || old.words != step.words ||
        std::memcmp(&old + 1, &step + 1, (step.words - 1) * sizeof(uint64_t)) != 0) {
      withParams(step, node.conditions, [&](NodeParams& params) {
        driver_.cuGraphExecNodeSetParams(executable_, node.handle, &params);
      });
    }
    if (isOn(old) != isOn(step)) driver_.cuGraphNodeSetEnabled(executable_, node.handle, isOn(step));
    oldWord += old.words;
    newWord += step.words;
  }
}

}  // namespace lanewise::cuda
