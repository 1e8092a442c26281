/* Calls a workload's ISPC function on each thread. The build names its header in SOURCE. */
#include <omp.h>
#include <stdio.h>

#include "job.h"
#include SOURCE

void prepare(Job* job) { puts("ISPC"); }

void launch(Job* job) {
#pragma omp parallel
  run(omp_get_thread_num(), omp_get_num_threads(), ARGUMENTS);
}

void finish(Job* job) {}
void fetch(Job* job, int index) {}
