// What the runner's common part and its platform ask of each other. src/runner.ts writes the messages.
#pragma once

#include <stdint.h>

enum { kPage = 4096, kMessageBytes = 16 << 20 };

// By their numbers in instructions. A vector's 128 bits are repeated across the whole register.
typedef struct {
  uint64_t general[32];
  uint64_t vectors[32][2];
} Registers;

typedef struct {
  // These are loaded before the call, and hold what it left afterwards.
  Registers registers;
  // Written to `ordersAddress` before the call.
  uint64_t orders[3];
} Call;

// Data comes back in the reply. Junk is not in the message.
enum { kData, kCode, kJunk };

// Its address and size are multiples of 8, and no two share a page.
typedef struct {
  uint64_t kind, address, bytes, offsetInMessage;
} Area;

// The calls follow it, then the areas, then their contents. The reply is the same message, changed in place.
typedef struct {
  uint64_t bytes, calls, areas, entry, ordersAddress;
  // The stack may grow from `stackLow` down to `stackLimit`, if it touches each page in turn.
  uint64_t stackLow, stackLimit;
  // A signal's number, or one more than that of the processor's exception. 0 if there was none.
  uint64_t fault, faultPc, faultAddress;
} Message;

// The common part.
_Noreturn void serve(Message* message);
// Returns only if the instruction can be tried again.
void onFault(uint64_t fault, uint64_t pc, uint64_t address);

// The platform.
void receive(Message* message);
void reply(const Message* message);
// The pages may then hold anything.
void openPages(uint64_t address, uint64_t bytes);
void closePages(uint64_t address, uint64_t bytes);

// The processor. `enter` calls `entry` with all the registers in `loaded`, the stack pointer too, and stores
// them again.
extern Registers loaded;
void enter(uint64_t entry);
