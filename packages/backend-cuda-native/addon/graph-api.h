// What the addon knows of graphs in cuda.h, which older drivers lack. test/headers.cc checks it too.
#pragma once

#include "driver-api.h"

#define LANEWISE_GRAPH_FUNCTIONS(X)                                                                    \
  X(cuGraphCreate, 10000, CUgraph_st**, unsigned)                                                      \
  X(cuGraphDestroy, 10000, CUgraph_st*)                                                                \
  X(cuGraphAddNode, 12020, CUgraphNode_st**, CUgraph_st*, CUgraphNode_st* const*, size_t, NodeParams*) \
  X(cuGraphConditionalHandleCreate, 12030, uint64_t*, CUgraph_st*, CUctx_st*, unsigned, unsigned)      \
  X(cuGraphInstantiateWithFlags, 11040, CUgraphExec_st**, CUgraph_st*, unsigned long long)             \
  X(cuGraphExecNodeSetParams, 12020, CUgraphExec_st*, CUgraphNode_st*, NodeParams*)                    \
  X(cuGraphNodeSetEnabled, 11060, CUgraphExec_st*, CUgraphNode_st*, unsigned)                          \
  X(cuGraphLaunch, 10000, CUgraphExec_st*, CUstream_st*)                                               \
  X(cuGraphExecDestroy, 10000, CUgraphExec_st*)

#define LANEWISE_GRAPH_CONSTANTS(X)               \
  X(unsigned, CU_GRAPH_NODE_TYPE_KERNEL, 0)       \
  X(unsigned, CU_GRAPH_NODE_TYPE_MEMCPY, 1)       \
  X(unsigned, CU_GRAPH_NODE_TYPE_MEMSET, 2)       \
  X(unsigned, CU_GRAPH_NODE_TYPE_EMPTY, 5)        \
  X(unsigned, CU_GRAPH_NODE_TYPE_CONDITIONAL, 13) \
  X(unsigned, CU_GRAPH_COND_TYPE_IF, 0)           \
  X(unsigned, CU_GRAPH_COND_TYPE_WHILE, 1)        \
  X(unsigned, CU_MEMORYTYPE_DEVICE, 2)

struct CUgraph_st;
struct CUgraphExec_st;
struct CUgraphNode_st;

namespace lanewise::cuda {

#define X(type, name, value) constexpr type name = type{value};
LANEWISE_GRAPH_CONSTANTS(X)
#undef X

// The bytes that are not named here must be zeros.
struct NodeParams {
  struct Kernel {
    CUfunc_st* function;
    unsigned grid[3];
    unsigned block[3];
    unsigned sharedBytes;
    void** pointers;
    void** extra;
  };

  struct End {
    size_t origin[4];
    unsigned memoryType;
    void* host;
    Address device;
    void* unused[4];
  };

  struct Copy {
    int flags[2];
    CUctx_st* context;
    End source;
    End target;
    size_t extent[3];
  };

  struct Set {
    Address target;
    size_t pitch;
    unsigned value;
    unsigned elementBytes;
    size_t width;
    size_t height;
    CUctx_st* context;
  };

  struct Conditional {
    uint64_t handle;
    unsigned type;
    unsigned bodyCount;
    CUgraph_st** bodies;
    CUctx_st* context;
  };

  unsigned type;
  int before[3];
  union {
    long long all[29];
    Kernel kernel;
    Copy copy;
    Set set;
    Conditional conditional;
  };
  long long after;
};

}  // namespace lanewise::cuda
