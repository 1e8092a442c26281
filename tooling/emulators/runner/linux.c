// The runner as a Linux process, with its messages on standard input and output.
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "runner.h"

void receive(Message* message) {
  if (fread(message, sizeof *message, 1, stdin) != 1) exit(0);
  if (fread(message + 1, message->bytes - sizeof *message, 1, stdin) != 1) exit(1);
}

void reply(const Message* message) {
  if (fwrite(message, message->bytes, 1, stdout) != 1) exit(1);
}

static void map(uint64_t address, uint64_t bytes, int access) {
  if (mmap((void*)address, bytes, access, MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1, 0) != MAP_FAILED) return;
  perror("mmap");
  exit(1);
}

void openPages(uint64_t address, uint64_t bytes) { map(address, bytes, PROT_READ | PROT_WRITE | PROT_EXEC); }

void closePages(uint64_t address, uint64_t bytes) { map(address, bytes, PROT_NONE); }

static void onSignal(int number, siginfo_t* info, void* context) {
  const mcontext_t* machine = &((ucontext_t*)context)->uc_mcontext;
#ifdef __x86_64__
  onFault(number, machine->gregs[REG_RIP], (uint64_t)info->si_addr);
#else
  onFault(number, machine->pc, (uint64_t)info->si_addr);
#endif
}

int main(void) {
  // An endless kernel must not outlive the test that started it.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setbuf(stdout, NULL);
  static char signalStack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = signalStack, .ss_size = sizeof signalStack}, NULL);
  const struct sigaction action = {.sa_sigaction = onSignal,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
  for (size_t at = 0; at < sizeof faults / sizeof *faults; at++) sigaction(faults[at], &action, NULL);
  serve(malloc(kMessageBytes));
}
