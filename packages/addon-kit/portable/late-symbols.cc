// What the C++ library and its headers ask of a glibc that is newer than 2.28.
#include <stdint.h>

extern "C" {

// From 2.32. Node always has several threads.
char __libc_single_threaded = 0;

// From 2.38. It differs only in reading numbers that start with 0b.
unsigned long strtoul(const char* text, char** end, int base) noexcept;
unsigned long __isoc23_strtoul(const char* text, char** end, int base) { return strtoul(text, end, base); }
}
