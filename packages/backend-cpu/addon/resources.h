#pragma once

#include <memory>
#include <string>
#include <unordered_map>

#include "block.h"
#include "kernel.h"

namespace lanewise {

struct KernelShape {
  Triple span;
  Triple workgroup;
  size_t scratchBytes;
  double itemCost;
  bool contends;
  bool keepsTotals;
};

// Owns what commands name by address. Queues keep it alive, so a thread that ends with work in flight takes
// nothing away from under a kernel. Only the thread that submits work may call it.
class Resources {
 public:
  explicit Resources(size_t workers) : workers_(workers) {}

  // Throws std::bad_alloc.
  uintptr_t allocate(size_t bytes);
  void free(uintptr_t address) { blocks_.erase(address); }
  // Throws std::out_of_range.
  const std::shared_ptr<Block>& block(uintptr_t address) const { return blocks_.at(address); }

  // Throws std::runtime_error with the loader's message, or std::bad_alloc.
  uintptr_t load(const std::string& path, const std::string& symbol, const KernelShape& shape);
  // Throws std::system_error, or std::bad_alloc.
  uintptr_t loadCode(const void* code, size_t bytes, const KernelShape& shape);
  // Throws std::out_of_range.
  Entry entryOf(uintptr_t kernel) const { return kernels_.at(kernel)->entry; }
  // No batch that names the kernel may be in flight.
  void unload(uintptr_t kernel) { kernels_.erase(kernel); }

 private:
  uintptr_t add(Entry entry, std::shared_ptr<void> code, const KernelShape& shape);
  std::shared_ptr<const Scratch> scratchOf(size_t bytes);
  std::shared_ptr<const Scratch> roomForTotals();

  size_t workers_;
  std::unordered_map<uintptr_t, std::shared_ptr<Block>> blocks_;
  std::unordered_map<uintptr_t, std::unique_ptr<Kernel>> kernels_;
  std::weak_ptr<const Scratch> largestScratch_;
  std::weak_ptr<const Scratch> totals_;
};

}  // namespace lanewise
