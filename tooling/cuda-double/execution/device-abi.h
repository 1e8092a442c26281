// What a compiled module and the machine that runs it know of each other. Modules include no headers.
#ifndef CUDA_DOUBLE_DEVICE_ABI_H_
#define CUDA_DOUBLE_DEVICE_ABI_H_

namespace cuda_double {

enum ErrorCode {
  kInvalidImage = 200,
  kNoBinaryForGpu = 209,
  kIllegalAddress = 700,
  kMisalignedAddress = 716,
  kLaunchFailed = 719,
};

enum class Id { kThread, kBlock, kBlockSize, kGridSize };
enum class WarpOperation { kShuffle, kBallot, kSync };

// Each acts for the device thread that calls it.
struct Machine {
  const unsigned* (*id)(Id which);
  void (*access)(const void* address, unsigned long bytes, unsigned long alignment);
  // Gives the number of threads whose `vote` is set.
  unsigned (*barrier)(const void* site, bool vote);
  // A shuffle gives the `value` of lane `source`, and a ballot the lanes whose `value` is not 0.
  unsigned long long (*warp)(WarpOperation operation, unsigned mask, unsigned long long value,
                             unsigned source);
  void* (*dynamic_shared)();
  bool (*is_shared)(const void* address);
  void (*set_conditional)(unsigned long long handle, unsigned value);
  // Never returns.
  void (*fail)(int code, const char* message);
};

struct Entry {
  const char* name;
  void (*call)(const void* parameters);
  // Ends with a 0.
  const unsigned long* parameter_sizes;
  const unsigned long* parameter_alignments;
  unsigned max_threads;
};

// A module's one export, `cuda_double_link`. Its entries end with one that has no name.
using Link = const Entry* (*)(const Machine* machine);

}  // namespace cuda_double

#endif
