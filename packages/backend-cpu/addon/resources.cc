#include "resources.h"

#include <algorithm>
#include <stdexcept>

#include "libraries.h"
#include "pages.h"

namespace lanewise {
namespace {

// The workers divide this room for private totals among them, within the two limits. Only what is used costs
// memory.
constexpr size_t kAllTotals = size_t{128} << 20;
constexpr size_t kLeastTotals = size_t{512} << 10;
constexpr size_t kMostTotals = size_t{16} << 20;

}  // namespace

uintptr_t Resources::allocate(size_t bytes) {
  auto block = std::make_shared<Block>(bytes);
  const auto address = reinterpret_cast<uintptr_t>(block->data());
  blocks_.emplace(address, std::move(block));
  return address;
}

uintptr_t Resources::load(const std::string& path, const std::string& symbol, const KernelShape& shape) {
  std::shared_ptr<void> library(openLibrary(path), closeLibrary);
  const auto entry = reinterpret_cast<Entry>(findSymbol(library.get(), symbol.c_str()));
  if (!entry) throw std::runtime_error(path + " does not define " + symbol);
  return add(entry, std::move(library), shape);
}

uintptr_t Resources::loadCode(const void* code, size_t bytes, const KernelShape& shape) {
  const std::shared_ptr<void> pages = mapCode(code, bytes);
  return add(reinterpret_cast<Entry>(pages.get()), pages, shape);
}

uintptr_t Resources::add(Entry entry, std::shared_ptr<void> code, const KernelShape& shape) {
  std::unique_ptr<Kernel> kernel(new Kernel{entry, shape.span, shape.workgroup, ItemCost(shape.itemCost),
                                            scratchOf(shape.scratchBytes), shape.contends,
                                            shape.keepsTotals ? roomForTotals() : nullptr, std::move(code)});
  const auto address = reinterpret_cast<uintptr_t>(kernel.get());
  kernels_.emplace(address, std::move(kernel));
  return address;
}

std::shared_ptr<const Scratch> Resources::scratchOf(size_t bytes) {
  auto scratch = largestScratch_.lock();
  if (!scratch || scratch->bytesEach() < bytes) {
    largestScratch_ = scratch = std::make_shared<Scratch>(bytes, workers_);
  }
  return scratch;
}

std::shared_ptr<const Scratch> Resources::roomForTotals() {
  auto room = totals_.lock();
  if (!room) {
    totals_ = room =
        std::make_shared<Scratch>(std::clamp(kAllTotals / workers_, kLeastTotals, kMostTotals), workers_);
  }
  return room;
}

}  // namespace lanewise
