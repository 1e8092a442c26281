/*
 * Times one round of a workload on the peer that it is linked with.
 *
 *     host SOURCE LAUNCHES WARM_UPS RUNS THREADS_X THREADS_Y THREADS_Z GROUP_X GROUP_Y GROUP_Z ARGUMENT...
 *
 * An argument is `f32 VALUE`, `i32 VALUE`, `input FILE` or `output FILE RESULT_FILE`. The outputs of the
 * first run are saved. After the peer's own line, each line printed is the milliseconds that one timed run
 * took.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "job.h"

enum { PAGE = 4096, FIRST_ARGUMENT = 11 };

void fail(const char* what, const char* detail) {
  fprintf(stderr, "%s: %s\n", what, detail);
  exit(1);
}

void* read_file(const char* path, size_t* bytes) {
  FILE* file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END)) fail("cannot open", path);
  *bytes = ftell(file);
  rewind(file);
  char* data = aligned_alloc(PAGE, (*bytes / PAGE + 1) * PAGE);
  if (!data || fread(data, 1, *bytes, file) != *bytes) fail("cannot read", path);
  data[*bytes] = 0;
  fclose(file);
  return data;
}

static void write_file(const char* path, const void* data, size_t bytes) {
  FILE* file = fopen(path, "wb");
  if (!file || fwrite(data, 1, bytes, file) != bytes || fclose(file)) fail("cannot write", path);
}

static void parse_arguments(Job* job, char** words) {
  while (*words) {
    if (job->argument_count == MAX_ARGUMENTS) fail("too many arguments at", *words);
    Argument* argument = &job->arguments[job->argument_count++];
    const char *kind = *words++, *value = *words++;
    if (!strcmp(kind, "input") || !strcmp(kind, "output")) {
      argument->is_buffer = 1;
      argument->data = read_file(value, &argument->bytes);
      if (!strcmp(kind, "output")) argument->result_path = *words++;
    } else {
      argument->data = malloc(argument->bytes = 4);
      if (!strcmp(kind, "f32"))
        *(float*)argument->data = atof(value);
      else
        *(int*)argument->data = atoi(value);
    }
  }
}

static double run(Job* job, int launches) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int i = 0; i < launches; i++) launch(job);
  finish(job);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return (end.tv_sec - start.tv_sec) * 1e3 + (end.tv_nsec - start.tv_nsec) * 1e-6;
}

int main(int argc, char** argv) {
  if (argc < FIRST_ARGUMENT) fail("usage", "see the top of host.c");
  int launches = atoi(argv[2]), warm_ups = atoi(argv[3]), runs = atoi(argv[4]);
  Job job = {.source_path = argv[1],
             .threads = {atol(argv[5]), atol(argv[6]), atol(argv[7])},
             .workgroup = {atol(argv[8]), atol(argv[9]), atol(argv[10])}};
  parse_arguments(&job, argv + FIRST_ARGUMENT);
  prepare(&job);

  run(&job, launches);
  for (int i = 0; i < job.argument_count; i++) {
    Argument* argument = &job.arguments[i];
    if (!argument->result_path) continue;
    fetch(&job, i);
    write_file(argument->result_path, argument->data, argument->bytes);
  }

  for (int i = 0; i < warm_ups; i++) run(&job, launches);
  for (int i = 0; i < runs; i++) printf("%f\n", run(&job, launches));
}
