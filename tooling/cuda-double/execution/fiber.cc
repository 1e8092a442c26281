// `swapcontext` makes a system call at each switch, so only the first goes through a context. The fortified
// `_longjmp` refuses to change stacks.
#undef _FORTIFY_SOURCE
#include "fiber.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <cstdlib>

namespace cuda_double {
namespace {

// CUDA's limit on a thread's local memory, and as much again for unoptimised frames.
constexpr size_t kStackBytes = 1 << 20;
constexpr size_t kGuardBytes = 1 << 16;

}  // namespace

Fiber::Fiber(void (*body)()) : body_(body) {
  void* const memory = mmap(nullptr, kGuardBytes + kStackBytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) std::abort();
  mprotect(memory, kGuardBytes, PROT_NONE);
  stack_.begin = reinterpret_cast<uintptr_t>(memory) + kGuardBytes;
  stack_.end = stack_.begin + kStackBytes;
}

Fiber::~Fiber() { munmap(reinterpret_cast<void*>(stack_.begin - kGuardBytes), kGuardBytes + kStackBytes); }

void Fiber::Resume() {
  if (_setjmp(outside_) != 0) return;
  if (started_) _longjmp(inside_, 1);
  Start();
}

void Fiber::Pause() {
  if (_setjmp(inside_) == 0) _longjmp(outside_, 1);
}

void Fiber::Start() {
  started_ = true;
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {.ss_sp = reinterpret_cast<void*>(stack_.begin), .ss_flags = 0, .ss_size = kStackBytes};
  context.uc_link = nullptr;
  makecontext(&context, body_, 0);
  setcontext(&context);
  std::abort();
}

}  // namespace cuda_double
