#include "../pages.h"

#include <pthread.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#ifdef __APPLE__
#include <libkern/OSCacheControl.h>
#endif

namespace lanewise {
namespace {

constexpr int kAnonymous = MAP_PRIVATE | MAP_ANON;

[[noreturn]] void refuseCode() {
  throw std::system_error(errno, std::generic_category(), "the system gives no executable memory");
}

std::shared_ptr<void> mapForCode(size_t bytes, int protection) {
#ifdef __APPLE__
  // The hardened runtime runs no other memory, and the flag is harmless without it.
  constexpr int kFlags = kAnonymous | MAP_JIT;
#else
  constexpr int kFlags = kAnonymous;
#endif
  void* pages = mmap(nullptr, bytes, protection, kFlags, -1, 0);
  if (pages == MAP_FAILED) refuseCode();
  return {pages, [bytes](void* start) { unmapPages(start, bytes); }};
}

}  // namespace

void* mapPages(size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, kAnonymous, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
#ifdef MADV_DONTFORK
  // Starting a child process would write-protect every page, and the next pass over them would fault on each.
  madvise(pages, bytes, MADV_DONTFORK);
#endif
  return pages;
}

void unmapPages(void* pages, size_t bytes) { munmap(pages, bytes); }

void preferHugePages([[maybe_unused]] void* start, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

bool canMap(size_t bytes) {
  void* probe = mmap(nullptr, bytes, PROT_NONE, kAnonymous, -1, 0);
  return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

#if defined(__APPLE__) && defined(__aarch64__)

// These pages keep all three rights, and a switch in each thread grants it either writing or running.
std::shared_ptr<void> mapCode(const void* code, size_t bytes) {
  auto pages = mapForCode(bytes, PROT_READ | PROT_WRITE | PROT_EXEC);
  pthread_jit_write_protect_np(0);
  std::memcpy(pages.get(), code, bytes);
  pthread_jit_write_protect_np(1);
  sys_icache_invalidate(pages.get(), bytes);
  return pages;
}

#else

std::shared_ptr<void> mapCode(const void* code, size_t bytes) {
  auto pages = mapForCode(bytes, PROT_READ | PROT_WRITE);
  char* start = static_cast<char*>(std::memcpy(pages.get(), code, bytes));
  if (mprotect(start, bytes, PROT_READ | PROT_EXEC) != 0) refuseCode();
  __builtin___clear_cache(start, start + bytes);
  return pages;
}

#endif

}  // namespace lanewise
