// The runner as the firmware of a PC in Bochs. A message is on the disk. The runner then stops in the
// debugger, from which the host reads the reply.
#include "runner.h"

// boot.S maps the first GiB to itself. The runner's variables end before the message, and free pages follow
// it.
static const uint64_t kMessageAddress = 32 << 20;
static uint64_t pagesTaken;

enum { kPresent = 1, kWritable = 2 };

static uint64_t* entryFor(uint64_t address) {
  uint64_t* table;
  __asm__("mov %%cr3, %0" : "=r"(table));
  for (int shift = 39;; shift -= 9) {
    uint64_t* entry = &table[address >> shift & 511];
    if (!*entry) *entry = (kMessageAddress + kMessageBytes + kPage * pagesTaken++) | kPresent | kWritable;
    if (shift == 12) return entry;
    table = (uint64_t*)(*entry & -kPage);
  }
}

void openPages(uint64_t address, uint64_t bytes) {
  for (uint64_t page = address; page < address + bytes; page += kPage) *entryFor(page) |= kPresent;
}

void closePages(uint64_t address, uint64_t bytes) {
  for (uint64_t page = address; page < address + bytes; page += kPage) {
    *entryFor(page) &= ~kPresent;
    __asm__ volatile("invlpg (%0)" : : "r"(page) : "memory");
  }
}

// The ports of the first ATA channel, whose disk has sectors of a page.
enum { kDiskData = 0x1f0, kDiskCount = 0x1f2, kDiskSector, kDiskCommand = 0x1f7 };
enum { kByNumber = 0xe0 << 24, kRead = 0x20, kBusy = 0x80, kHasData = 0x08 };

static void out(uint16_t port, uint8_t value) { __asm__ volatile("outb %0, %1" : : "a"(value), "d"(port)); }

static void readSector(uint32_t sector, void* to) {
  out(kDiskCount, 1);
  for (int byte = 0; byte < 4; byte++) out(kDiskSector + byte, (sector | kByNumber) >> 8 * byte);
  out(kDiskCommand, kRead);
  for (uint8_t status = kBusy; (status & (kBusy | kHasData)) != kHasData;) {
    __asm__ volatile("inb %1, %0" : "=a"(status) : "d"((uint16_t)kDiskCommand));
  }
  uint64_t words = kPage / 4;
  __asm__ volatile("rep insl" : "+D"(to), "+c"(words) : "d"(kDiskData) : "memory");
}

void receive(Message* message) {
  uint64_t sector = 0;
  do readSector(sector, (char*)message + sector * kPage);
  while (++sector * kPage < message->bytes);
}

// Bochs takes this instruction for a breakpoint.
void reply(const Message* message) { __asm__ volatile("xchg %%bx, %%bx" : : "r"(message) : "memory"); }

// boot.S has an entry for each exception, 16 bytes apart, and gives them a stack of their own.
extern const char exceptionEntries[];
static struct {
  uint16_t low, segment, flags, middle;
  uint64_t high;
} gates[32];

void start(void) {
  for (int exception = 0; exception < 32; exception++) {
    const uint64_t entry = (uint64_t)exceptionEntries + 16 * exception;
    gates[exception] = (typeof(*gates)){entry, 0x10, 0x8e01, entry >> 16, 0};
  }
  const struct __attribute__((packed)) {
    uint16_t limit;
    void* base;
  } table = {sizeof gates - 1, gates};
  __asm__ volatile("lidt %0" : : "m"(table) : "memory");
  serve((Message*)kMessageAddress);
}
