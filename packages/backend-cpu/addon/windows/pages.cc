#include "../pages.h"

#include <windows.h>

#include <cstring>
#include <system_error>

namespace lanewise {
namespace {

[[noreturn]] void refuseCode() {
  throw std::system_error(GetLastError(), std::system_category(), "the system gives no executable memory");
}

}  // namespace

// Pages that are never touched take no memory, but they do count against the system's commit limit.
void* mapPages(size_t bytes) {
  return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void unmapPages(void* pages, size_t) { VirtualFree(pages, 0, MEM_RELEASE); }

// Large pages take a privilege that users do not have.
void preferHugePages(void*, size_t) {}

// What runs out here is the commit limit.
bool canMap(size_t bytes) {
  void* probe = mapPages(bytes);
  if (probe) unmapPages(probe, bytes);
  return probe != nullptr;
}

std::shared_ptr<void> mapCode(const void* code, size_t bytes) {
  void* start = mapPages(bytes);
  if (!start) refuseCode();
  std::shared_ptr<void> pages(start, [bytes](void* own) { unmapPages(own, bytes); });
  std::memcpy(start, code, bytes);
  DWORD before;
  if (!VirtualProtect(start, bytes, PAGE_EXECUTE_READ, &before)) refuseCode();
  FlushInstructionCache(GetCurrentProcess(), start, bytes);
  return pages;
}

}  // namespace lanewise
