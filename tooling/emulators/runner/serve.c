// Runs the calls in each message. It needs no library, so that it also runs with no operating system.
#include <stdbool.h>

#include "runner.h"

// All areas lie in the 64 GiB from this address on.
static const uint64_t kArena = 1ull << 37;
// Pages stay open from one message to the next, since opening them costs more than a small kernel does.
static bool isOpen[(1ull << 36) / kPage];

Registers loaded;
static Message* current;
static uint64_t stackLow;
static void* recovery[5];

static void copy(void* to, const void* from, uint64_t bytes) {
#ifdef __x86_64__
  bytes /= 8;
  __asm__ volatile("rep movsq" : "+D"(to), "+S"(from), "+c"(bytes) : : "memory");
#else
  __builtin_memcpy(to, from, bytes);
#endif
}

static void place(const Area* area) {
  const uint64_t first = area->address / kPage, end = (area->address + area->bytes + kPage - 1) / kPage;
  bool wasOpen = true;
  for (uint64_t page = first; page < end; page++) {
    wasOpen &= isOpen[page - kArena / kPage];
    isOpen[page - kArena / kPage] = true;
  }
  if (!wasOpen) openPages(first * kPage, (end - first) * kPage);

  char* start = (char*)area->address;
  if (area->kind == kJunk) {
    for (uint64_t at = 0; at < area->bytes; at += 8) *(uint64_t*)(start + at) = 0xa5c3e1f7b6d49587 + at;
  } else {
    copy(start, (char*)current + area->offsetInMessage, area->bytes);
  }
  if (area->kind == kCode) __builtin___clear_cache(start, start + area->bytes);
}

static void run(void) {
  Call* calls = (Call*)(current + 1);
  const Area* areas = (Area*)(calls + current->calls);
  for (uint64_t area = 0; area < current->areas; area++) place(&areas[area]);
  for (Call* call = calls; call < calls + current->calls; call++) {
    copy((void*)current->ordersAddress, call->orders, sizeof call->orders);
    copy(&loaded, &call->registers, sizeof loaded);
    enter(current->entry);
    copy(&call->registers, &loaded, sizeof loaded);
    if ((uint32_t)loaded.general[0] != 0) break;
  }
  for (const Area* area = areas; area < areas + current->areas; area++) {
    if (area->kind == kData) copy((char*)current + area->offsetInMessage, (void*)area->address, area->bytes);
  }
}

void onFault(uint64_t fault, uint64_t pc, uint64_t address) {
  // As on Windows, only the page next to the stack makes it grow.
  if (address < stackLow && address >= stackLow - kPage && stackLow > current->stackLimit) {
    openPages(stackLow -= kPage, kPage);
    return;
  }
  current->fault = fault;
  current->faultPc = pc;
  current->faultAddress = address;
  __builtin_longjmp(recovery, 1);
}

void serve(Message* message) {
  for (current = message;;) {
    receive(current);
    stackLow = current->stackLow;
    if (!__builtin_setjmp(recovery)) run();
    if (stackLow < current->stackLow) closePages(stackLow, current->stackLow - stackLow);
    reply(current);
  }
}
