// The driver's objects. One lock guards them all. A call holds it except while it waits, and a stream except
// while it works.
#pragma once

#include <cuda.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "../execution/module.h"
#include "control.h"

namespace cuda_double {

// No handle is used twice, so a stale one is always caught.
template <typename Handle, typename Object>
class Table {
 public:
  Handle Add(std::shared_ptr<Object> object) {
    const auto handle = reinterpret_cast<Handle>(last_ += 16);
    objects_[handle] = std::move(object);
    return handle;
  }

  std::shared_ptr<Object> Find(Handle handle) const {
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }

  bool Remove(Handle handle) { return objects_.erase(handle) > 0; }
  size_t size() const { return objects_.size(); }

 private:
  static inline uintptr_t last_ = 0x7000'0000'0000;
  std::map<Handle, std::shared_ptr<Object>> objects_;
};

// What a stream does in its turn, without the lock.
using Operation = std::function<Outcome()>;

struct Stream {
  std::deque<Operation> waiting;
  uint64_t enqueued = 0;
  uint64_t finished = 0;
  bool destroyed = false;
  std::condition_variable has_work;
};

struct Event {
  using Time = std::optional<std::chrono::steady_clock::time_point>;

  unsigned flags = 0;
  // The latest record: the stream, how much it must finish, and when it did.
  std::shared_ptr<Stream> stream;
  uint64_t position = 0;
  std::shared_ptr<Time> time;
};

struct Node;
struct Graph;
struct Executable;

struct Function {
  std::shared_ptr<Module> module;
  CUmodule owner;
  const Kernel* kernel;
  size_t max_dynamic_shared_bytes;
};

}  // namespace cuda_double

// A card and its primary context.
struct CUctx_st {
  CUdevice device;
  int uses = 0;
  CUresult sticky = CUDA_SUCCESS;
  // What its streams have not finished.
  size_t operations = 0;
  // The call that holds the context's lock while it waits for those.
  const char* draining = nullptr;
  size_t bytes_in_use = 0;
  std::set<CUcontext> peers;
  cuda_double::Table<CUstream, cuda_double::Stream> streams;
  cuda_double::Table<CUevent, cuda_double::Event> events;
  cuda_double::Table<CUmodule, cuda_double::Module> modules;
  cuda_double::Table<CUfunction, cuda_double::Function> functions;
  cuda_double::Table<CUgraph, cuda_double::Graph> graphs;
  cuda_double::Table<CUgraphNode, cuda_double::Node> nodes;
  cuda_double::Table<CUgraphExec, cuda_double::Executable> executables;
};

namespace cuda_double {

struct Allocation {
  enum class Kind { kDevice, kPinned };

  Allocation(CUcontext owner, Kind kind, size_t bytes, unsigned flags);
  ~Allocation();

  CUcontext owner;
  Kind kind;
  unsigned flags;
  Span span;
};

struct State {
  std::mutex mutex;
  // Told whenever a stream finishes an operation.
  std::condition_variable_any progress;
  bool initialized = false;
  std::deque<CUctx_st> cards;
  std::map<uintptr_t, std::shared_ptr<Allocation>> allocations;

  const int version = Setting("version", 13000);
  const int capability = Setting("capability", 90);
  const size_t memory_bytes = Setting("memoryBytes", 1ll << 31);
};

// It is never destroyed, because streams may outlive the process's exit handlers.
inline State& state = *new State;
inline thread_local CUcontext current = nullptr;

int AttributeOf(CUdevice_attribute attribute);
std::shared_ptr<Allocation> AllocationAt(uintptr_t address);
// On a stream of the current context.
CUresult Enqueue(CUstream handle, Operation operation);

// These check what a stream or a graph is asked to do in the current context, and give the operation.
CUresult PrepareLaunch(CUfunction function, const Launch& launch, void** pointers, void** extra,
                       Operation* operation);
CUresult PrepareCopy(CUdeviceptr to, CUdeviceptr from, size_t bytes, Operation* operation);
CUresult PrepareFill(CUdeviceptr to, unsigned value, unsigned element_bytes, size_t count,
                     Operation* operation);

}  // namespace cuda_double
