// `longjmp` unwinds here, and generated code has no unwind data. So the thread is suspended, and moved to
// where the kernel would have returned to. The code there trusts no register but the stack pointer.
#include "../interrupter.h"

#include <windows.h>

extern "C" {

// Calls `entry` unless `*isRequested`. Meanwhile `*stack` holds the stack pointer for `lanewiseAfterKernel`,
// and otherwise 0.
uint32_t lanewiseCallKernel(const uint64_t* words, uint64_t begin, uint64_t end, void* scratch,
                            lanewise::Entry entry, std::atomic<uint64_t>* stack,
                            const std::atomic<bool>* isRequested);
void lanewiseAfterKernel();
}

// Above the 32 bytes that belong to the callee lie xmm6 to xmm15, and the last three arguments are from 304.
asm(R"(
  .text
  .p2align 4
  .globl lanewiseCallKernel, lanewiseAfterKernel
lanewiseCallKernel:
  .irp name, rbx, rbp, rdi, rsi, r12, r13, r14, r15
  push %\name
  .endr
  sub $200, %rsp
  .irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movaps %xmm\n, (\n * 16 - 64)(%rsp)
  .endr
  mov 312(%rsp), %rax
  mov %rsp, (%rax)
  mov 320(%rsp), %r10
  xor %eax, %eax
  cmpb $0, (%r10)
  jne lanewiseAfterKernel
  call *304(%rsp)
lanewiseAfterKernel:
  mov 312(%rsp), %rcx
  movq $0, (%rcx)
  .irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movaps (\n * 16 - 64)(%rsp), %xmm\n
  .endr
  add $200, %rsp
  .irp name, r15, r14, r13, r12, rsi, rdi, rbp, rbx
  pop %\name
  .endr
  ret
)");

namespace lanewise {

struct Interrupter::Thread {
  const std::atomic<bool>& requested;
  const DWORD id = GetCurrentThreadId();
  std::atomic<uint64_t> stack{0};

  static inline thread_local Thread* own = nullptr;
};

void Interrupter::watch(const std::function<void()>& body) {
  Thread self{requested_};
  Thread::own = &self;
  setThread(&self);
  body();
  setThread(nullptr);
  Thread::own = nullptr;
}

uint32_t Interrupter::call(Entry entry, const uint64_t* words, uint64_t begin, uint64_t end, void* scratch) {
  Thread* const self = Thread::own;
  if (!self) return entry(words, begin, end, scratch);
  return lanewiseCallKernel(words, begin, end, scratch, entry, &self->stack, &self->requested);
}

// A thread that is suspended before it has set `stack` has yet to read `requested_`. It may hold any lock, so
// nothing here allocates until it runs again.
void Interrupter::interrupt() {
  std::lock_guard lock(mutex_);
  requested_ = true;
  if (!thread_) return;
  const HANDLE handle =
      OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_SET_CONTEXT, FALSE, thread_->id);
  if (!handle) return;
  if (SuspendThread(handle) != static_cast<DWORD>(-1)) {
    CONTEXT context = {};
    context.ContextFlags = CONTEXT_CONTROL | CONTEXT_INTEGER;
    // Only this call waits until the thread has really stopped.
    if (GetThreadContext(handle, &context) && thread_->stack != 0) {
      context.Rsp = thread_->stack;
      context.Rip = reinterpret_cast<uintptr_t>(lanewiseAfterKernel);
      context.Rax = 0;
      SetThreadContext(handle, &context);
    }
    ResumeThread(handle);
  }
  CloseHandle(handle);
}

}  // namespace lanewise
