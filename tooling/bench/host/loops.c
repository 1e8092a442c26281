/* Calls a workload's plain C function. The build names its file in SOURCE. */
#include <math.h>
#include <stdio.h>

#include "job.h"
#include SOURCE

void prepare(Job* job) {
#ifdef __clang__
  puts("Clang " __clang_version__);
#else
  puts("GCC " __VERSION__);
#endif
}

void launch(Job* job) { run(ARGUMENTS); }
void finish(Job* job) {}
void fetch(Job* job, int index) {}
