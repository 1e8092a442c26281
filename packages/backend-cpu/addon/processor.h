#pragma once

namespace lanewise {

// The best of those in src/code/generate.ts that both the processor and the system support, or null.
const char* instructionSet();

// A thread calls this before it runs code that another may have just loaded. On Arm, a core may have fetched
// what was at that address before.
inline void seeNewCode() {
#ifdef __aarch64__
  asm volatile("isb" ::: "memory");
#endif
}

}  // namespace lanewise
