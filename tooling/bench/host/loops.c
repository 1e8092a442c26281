/* Calls a workload's plain C function. The build names its file in SOURCE and spells its ARGUMENTS. */
#include <math.h>
#include <stdio.h>

#include "job.h"
#include SOURCE

#define BUFFER(index) job->arguments[index].data
#define F32(index) *(float*)BUFFER(index)
#define I32(index) *(int*)BUFFER(index)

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
