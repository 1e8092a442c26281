// Building, instantiating and updating graphs. Only the forms that all drivers get right are taken.
#include <algorithm>
#include <cstring>

#include "graph.h"
#include "symbols.h"

namespace cuda_double {
namespace {

CUresult Unknown() {
  return Violation("a graph, node or executable is not alive", CUDA_ERROR_INVALID_HANDLE);
}

bool AreZeros(const void* begin, const void* end) {
  return std::all_of(static_cast<const char*>(begin), static_cast<const char*>(end),
                     [](char byte) { return byte == 0; });
}

template <typename Member>
bool HoldsOnly(const CUgraphNodeParams& params, const Member& member) {
  return AreZeros(params.reserved0, &member) && AreZeros(&member + 1, &params + 1);
}

CUresult CopyFrom(const CUDA_MEMCPY_NODE_PARAMS& params, Node::Work* work) {
  const CUDA_MEMCPY3D& given = params.copyParams;
  CUDA_MEMCPY3D plain;
  std::memset(&plain, 0, sizeof plain);
  plain.srcMemoryType = plain.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  plain.srcDevice = given.srcDevice;
  plain.dstDevice = given.dstDevice;
  plain.WidthInBytes = given.WidthInBytes;
  plain.Height = plain.Depth = 1;
  if (params.flags != 0 || params.copyCtx != current || std::memcmp(&plain, &given, sizeof plain) != 0)
    return Violation("a copy node is not one row of this context's device memory");
  work->size = {given.WidthInBytes, 1};
  return PrepareCopy(given.dstDevice, given.srcDevice, given.WidthInBytes, &work->operation);
}

CUresult WorkFrom(const CUgraphNodeParams& params, Node::Work* work) {
  const auto& [function, columns, rows, layers, width, height, depth, shared_bytes, pointers, extra, other,
               context] = params.kernel;
  const auto& fill = params.memset;
  switch (params.type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
      if (!HoldsOnly(params, params.kernel) || other) break;
      return PrepareLaunch(function,
                           {{columns, rows, layers}, {width, height, depth}, shared_bytes, nullptr, nullptr},
                           pointers, extra, &work->operation);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
      if (!HoldsOnly(params, params.memcpy)) break;
      return CopyFrom(params.memcpy, work);
    case CU_GRAPH_NODE_TYPE_MEMSET:
      if (!HoldsOnly(params, fill) || fill.height != 1 || fill.ctx != current) break;
      work->size = {fill.width, fill.elementSize};
      return PrepareFill(fill.dst, fill.value, fill.elementSize, fill.width, &work->operation);
    case CU_GRAPH_NODE_TYPE_EMPTY:
      if (!AreZeros(params.reserved0, &params + 1)) break;
      return CUDA_SUCCESS;
    case CU_GRAPH_NODE_TYPE_CONDITIONAL:
      if (!HoldsOnly(params, params.conditional) || params.conditional.ctx != current) break;
      return CUDA_SUCCESS;
    default:
      break;
  }
  return Violation("a node's type is not known here, or its parameters have stray bytes");
}

CUresult AddBody(Node& node, CUDA_CONDITIONAL_NODE_PARAMS& params) {
  if (params.size != 1 || params.type > CU_GRAPH_COND_TYPE_WHILE)
    return Violation("a conditional node needs CUDA 12.8, where it can go wrong");
  if (node.graph->spare_conditions.erase(params.handle) == 0)
    return Violation("a condition is of another graph, or serves a second node");
  node.condition = params.handle;
  node.repeats = params.type == CU_GRAPH_COND_TYPE_WHILE;
  node.body = std::make_shared<Graph>();
  node.body->parent = node.graph;
  node.body_handle = current->graphs.Add(node.body);
  params.phGraph_out = &node.body_handle;
  return CUDA_SUCCESS;
}

CUresult Gather(const Graph& graph, std::map<const Node*, Node::Work>& work) {
  if (!graph.spare_conditions.empty()) return Violation("a condition has no node");
  const auto is_empty = [](const auto& node) { return node->type == CU_GRAPH_NODE_TYPE_EMPTY; };
  if (graph.parent && std::ranges::all_of(graph.nodes, is_empty))
    return Violation("a body has no work, which hangs before CUDA 12.8");
  if (graph.parent && state.version < 12040 && std::ranges::any_of(graph.nodes, is_empty))
    return Violation("a body has an empty node before CUDA 12.4");
  for (const auto& node : graph.nodes) {
    work[node.get()] = node->work;
    if (const CUresult status = node->body ? Gather(*node->body, work) : CUDA_SUCCESS) return status;
  }
  return CUDA_SUCCESS;
}

// Null unless the node's graph and its first kernel are alive, and that graph is what the executable was made
// from.
Node::Work* WorkToChange(CUgraphExec handle, CUgraphNode node_handle) {
  const auto executable = current->executables.Find(handle);
  const auto node = current->nodes.Find(node_handle);
  if (!executable || !node || !node->work.operation || !executable->work->contains(node.get()))
    return nullptr;
  if (node->module && !current->modules.Find(node->module)) return nullptr;
  if (executable->work.use_count() > 1)
    executable->work = std::make_shared<std::map<const Node*, Node::Work>>(*executable->work);
  return &executable->work->at(node.get());
}

void Forget(const Graph& graph) {
  for (const auto& node : graph.nodes) {
    current->nodes.Remove(node->handle);
    if (!node->body) continue;
    current->graphs.Remove(node->body_handle);
    Forget(*node->body);
  }
}

}  // namespace

DRIVER_FUNCTION(cuGraphCreate, 10000, kContext, (CUgraph * handle, unsigned flags)) {
  if (flags != 0) return Violation("cuGraphCreate with flags");
  *handle = current->graphs.Add(std::make_shared<Graph>());
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuGraphDestroy, 10000, kContext, (CUgraph handle)) {
  const auto graph = current->graphs.Find(handle);
  if (!graph) return Unknown();
  if (graph->parent) return Violation("a body was destroyed, which the driver owns");
  Forget(*graph);
  current->graphs.Remove(handle);
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuGraphConditionalHandleCreate, 12030, kContext,
                (CUgraphConditionalHandle * condition, CUgraph handle, CUcontext context, unsigned,
                 unsigned flags)) {
  static CUgraphConditionalHandle last = 0xc0de'0000'0000'0000;
  const auto graph = current->graphs.Find(handle);
  if (!graph) return Unknown();
  if (context != current || flags != 0)
    return Violation("a condition is of another context, or has a default");
  graph->spare_conditions.insert(*condition = ++last);
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuGraphAddNode, 12020, kContext,
                (CUgraphNode * added, CUgraph handle, const CUgraphNode* after, size_t count,
                 CUgraphNodeParams* params)) {
  const auto graph = current->graphs.Find(handle);
  if (!graph) return Unknown();
  const auto node = std::make_shared<Node>();
  node->graph = graph.get();
  node->type = params->type;
  node->place = graph->nodes.size();
  if (std::set(after, after + count).size() < count) return Violation("a node has one dependency twice");
  for (size_t i = 0; i < count; i++) {
    const auto earlier = current->nodes.Find(after[i]);
    if (!earlier || earlier->graph != node->graph) return Violation("a dependency is of another graph");
    node->after.push_back(earlier->place);
  }
  if (const CUresult status = WorkFrom(*params, &node->work)) return status;
  if (node->type == CU_GRAPH_NODE_TYPE_KERNEL)
    node->module = current->functions.Find(params->kernel.func)->owner;
  if (node->type == CU_GRAPH_NODE_TYPE_CONDITIONAL) {
    if (const CUresult status = AddBody(*node, params->conditional)) return status;
  }
  graph->nodes.push_back(node);
  *added = node->handle = current->nodes.Add(node);
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuGraphInstantiateWithFlags, 11040, kContext,
                (CUgraphExec * made, CUgraph handle, unsigned long long flags)) {
  const auto graph = current->graphs.Find(handle);
  if (!graph) return Unknown();
  if (flags != 0 || graph->parent) return Violation("a body was instantiated, or a graph with flags");
  if (!graph->executable.expired() &&
      std::ranges::any_of(graph->nodes, [](auto& node) { return !!node->body; }))
    return Violation("a graph with a conditional node has a second executable");
  const auto executable = std::make_shared<Executable>();
  executable->graph = std::make_shared<Graph>(*graph);
  executable->work = std::make_shared<std::map<const Node*, Node::Work>>();
  if (const CUresult status = Gather(*graph, *executable->work)) return status;
  graph->executable = executable;
  *made = current->executables.Add(executable);
  Remark("instantiated " + std::to_string(executable->work->size()) + " nodes");
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuGraphExecNodeSetParams, 12020, kContext,
                (CUgraphExec handle, CUgraphNode node, CUgraphNodeParams* params)) {
  Node::Work* const work = WorkToChange(handle, node);
  if (!work) return Unknown();
  if (current->nodes.Find(node)->type != params->type) return Violation("an update changes a node's type");
  Node::Work changed = *work;
  if (const CUresult status = WorkFrom(*params, &changed)) return status;
  if (changed.size != work->size) return CUDA_ERROR_INVALID_VALUE;
  *work = changed;
  Remark("updated a node");
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuGraphNodeSetEnabled, 11060, kContext,
                (CUgraphExec handle, CUgraphNode node, unsigned enabled)) {
  Node::Work* const work = WorkToChange(handle, node);
  if (!work) return Unknown();
  work->enabled = enabled != 0;
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuGraphLaunch, 10000, kContext, (CUgraphExec handle, CUstream stream)) {
  const auto executable = current->executables.Find(handle);
  return executable ? Enqueue(stream, LaunchOf(*executable)) : Unknown();
}

// Its launches still run.
DRIVER_FUNCTION(cuGraphExecDestroy, 10000, kContext, (CUgraphExec handle)) {
  return current->executables.Remove(handle) ? CUDA_SUCCESS : Unknown();
}

}  // namespace cuda_double
