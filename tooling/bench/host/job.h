#include <stddef.h>

enum { MAX_ARGUMENTS = 16 };

typedef struct {
  void* data;
  size_t bytes;
  int is_buffer;
  /* Where to save the buffer after the first run, or null. */
  const char* result_path;
} Argument;

typedef struct {
  const char* source_path;
  size_t threads[3], workgroup[3];
  int argument_count;
  Argument arguments[MAX_ARGUMENTS];
} Job;

/* The build spells ARGUMENTS with these, for a peer that calls a function. */
#define BUFFER(index) job->arguments[index].data
#define F32(index) *(float*)BUFFER(index)
#define I32(index) *(int*)BUFFER(index)

/* A peer defines these four. `prepare` prints one line that says what will run. */
void prepare(Job* job);
void launch(Job* job);
void finish(Job* job);
void fetch(Job* job, int argument);

/* The file's contents, aligned to a page and followed by a zero byte. */
void* read_file(const char* path, size_t* bytes);
_Noreturn void fail(const char* what, const char* detail);
