#include "interrupter.h"

#include <signal.h>

namespace lanewise {
namespace {

// A handler may not allocate, as the first use of a thread_local in a loaded library does.
pthread_key_t ownInterrupter() {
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

void Interrupter::attach() {
  std::lock_guard lock(mutex_);
  thread_ = pthread_self();
  pthread_setspecific(ownInterrupter(), this);
}

// The lock keeps the thread from ending under a signal that is being sent.
void Interrupter::detach() {
  std::lock_guard lock(mutex_);
  pthread_setspecific(ownInterrupter(), nullptr);
}

uint32_t Interrupter::call(Entry entry, const uint64_t* words, uint64_t begin, uint64_t end, void* scratch) {
  auto* const self = static_cast<Interrupter*>(pthread_getspecific(ownInterrupter()));
  if (!self) return entry(words, begin, end, scratch);
  if (sigsetjmp(self->escape_, 0) != 0) return 0;
  self->inKernel_ = true;
  const uint32_t site = self->requested_ ? 0 : entry(words, begin, end, scratch);
  self->inKernel_.store(false, std::memory_order_release);
  return site;
}

void Interrupter::interrupt() {
  std::lock_guard lock(mutex_);
  requested_ = true;
  if (inKernel_ && claimSignal(onSignal)) pthread_kill(thread_, SIGURG);
}

void Interrupter::onSignal(int) {
  auto* const self = static_cast<Interrupter*>(pthread_getspecific(ownInterrupter()));
  if (self && self->requested_ && self->inKernel_.exchange(false)) siglongjmp(self->escape_, 1);
}

}  // namespace lanewise
