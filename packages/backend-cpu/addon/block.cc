#include "block.h"

#include <sys/mman.h>

#include <atomic>
#include <cstdint>
#include <new>

namespace lanewise {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

// Streams that start at the same offset in a page fight over cache sets, and their loads are mistaken for
// each other's stores. So successive blocks start a page and nine cache lines apart.
constexpr size_t kStaggerStep = 4096 + 9 * 64;
constexpr size_t kStaggerCount = 16;

// Node aborts when its own allocations fail, so under a limit on address space a block must leave it some.
constexpr size_t kHeadroom = size_t{128} << 20;

bool hasHeadroom() {
  void* probe = mmap(nullptr, kHeadroom, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
  return probe != MAP_FAILED && munmap(probe, kHeadroom) == 0;
}

size_t nextStagger() {
  static std::atomic<size_t> blocks{0};
  return blocks.fetch_add(1, std::memory_order_relaxed) % kStaggerCount * kStaggerStep;
}

}  // namespace

Block::Block(size_t bytes) : size_(bytes) {
  const bool huge = bytes >= kHugePage;
  const size_t stagger = nextStagger();
  mappedBytes_ = bytes + stagger + (huge ? kHugePage : 1);
  mapping_ = mmap(nullptr, mappedBytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
  if (!hasHeadroom()) {
    munmap(mapping_, mappedBytes_);
    throw std::bad_alloc();
  }

#ifdef MADV_DONTFORK
  // Starting a child process would write-protect every page, and the next pass over them would fault on each.
  madvise(mapping_, mappedBytes_, MADV_DONTFORK);
#endif

  auto* start = static_cast<std::byte*>(mapping_);
  if (huge) {
    start += -reinterpret_cast<uintptr_t>(start) % kHugePage;
#ifdef MADV_HUGEPAGE
    madvise(start, stagger + bytes, MADV_HUGEPAGE);
#endif
  }
  data_ = start + stagger;
}

Block::~Block() { munmap(mapping_, mappedBytes_); }

}  // namespace lanewise
