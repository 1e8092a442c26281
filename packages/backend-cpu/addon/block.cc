#include "block.h"

#include <atomic>
#include <cstdint>
#include <new>

#include "pages.h"

namespace lanewise {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

// Streams that start at the same offset in a page fight over cache sets, and their loads are mistaken for
// each other's stores. So successive blocks start a page and nine cache lines apart.
constexpr size_t kStaggerStep = 4096 + 9 * 64;
constexpr size_t kStaggerCount = 16;

// Node aborts when its own allocations fail, so under a limit on address space a block must leave it some.
constexpr size_t kHeadroom = size_t{128} << 20;

size_t nextStagger() {
  static std::atomic<size_t> blocks{0};
  return blocks.fetch_add(1, std::memory_order_relaxed) % kStaggerCount * kStaggerStep;
}

}  // namespace

Block::Block(size_t bytes) : size_(bytes) {
  const bool huge = bytes >= kHugePage;
  const size_t stagger = nextStagger();
  mappedBytes_ = bytes + stagger + (huge ? kHugePage : 1);
  mapping_ = mapPages(mappedBytes_);
  if (!mapping_) throw std::bad_alloc();
  if (!canMap(kHeadroom)) {
    unmapPages(mapping_, mappedBytes_);
    throw std::bad_alloc();
  }

  auto* start = static_cast<std::byte*>(mapping_);
  if (huge) {
    start += -reinterpret_cast<uintptr_t>(start) % kHugePage;
    preferHugePages(start, stagger + bytes);
  }
  data_ = start + stagger;
}

Block::~Block() { unmapPages(mapping_, mappedBytes_); }

}  // namespace lanewise
