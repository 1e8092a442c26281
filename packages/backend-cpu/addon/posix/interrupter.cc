// A signal's handler jumps out of the kernel.
#include "../interrupter.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

namespace lanewise {
namespace {

// A handler may not allocate, as the first use of a thread_local in a loaded library does.
pthread_key_t ownThread() {
  static const pthread_key_t key = [] {
    pthread_key_t created;
    pthread_key_create(&created, nullptr);
    return created;
  }();
  return key;
}

// SIGURG is ignored by default, so a handler that mostly does nothing changes nothing for the program.
bool claimSignal(void (*handler)(int)) {
  struct sigaction action = {};
  sigaction(SIGURG, nullptr, &action);
  if (action.sa_handler != SIG_DFL) return action.sa_handler == handler;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  return sigaction(SIGURG, &action, nullptr) == 0;
}

}  // namespace

struct Interrupter::Thread {
  const std::atomic<bool>& requested;
  const pthread_t id = pthread_self();
  std::atomic<bool> inKernel{false};
  sigjmp_buf escape = {};

  static Thread* own() { return static_cast<Thread*>(pthread_getspecific(ownThread())); }

  static void onSignal(int) {
    Thread* const self = own();
    if (self && self->requested && self->inKernel.exchange(false)) siglongjmp(self->escape, 1);
  }
};

void Interrupter::watch(const std::function<void()>& body) {
  Thread self{requested_};
  pthread_setspecific(ownThread(), &self);
  setThread(&self);
  body();
  setThread(nullptr);
  pthread_setspecific(ownThread(), nullptr);
}

uint32_t Interrupter::call(Entry entry, const uint64_t* words, uint64_t begin, uint64_t end, void* scratch) {
  Thread* const self = Thread::own();
  if (!self) return entry(words, begin, end, scratch);
  if (sigsetjmp(self->escape, 0) != 0) return 0;
  self->inKernel = true;
  const uint32_t site = self->requested ? 0 : entry(words, begin, end, scratch);
  self->inKernel.store(false, std::memory_order_release);
  return site;
}

void Interrupter::interrupt() {
  std::lock_guard lock(mutex_);
  requested_ = true;
  if (thread_ && thread_->inKernel && claimSignal(Thread::onSignal)) pthread_kill(thread_->id, SIGURG);
}

}  // namespace lanewise
