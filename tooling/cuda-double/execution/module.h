// Loads what the stand-in NVRTC built, and runs its kernels on the calling thread as a GPU would.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuda_double {

// `code` is a CUresult, and 0 is success.
struct Outcome {
  int code = 0;
  std::string message;
};

struct Parameter {
  size_t offset;
  size_t bytes;
};

struct Image;

// Lives as long as its module.
struct Kernel {
  std::string name;
  std::vector<Parameter> parameters;
  // The end of the last parameter.
  size_t parameter_bytes;
  // From __launch_bounds__, or 1024.
  unsigned max_threads;
  size_t static_shared_bytes;

  const Image* image;
  void (*call)(const void* parameters);
};

struct Span {
  uintptr_t begin = 0;
  uintptr_t end = 0;
};

// The driver has checked it against the device's limits and the kernel's.
struct Launch {
  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block;
  size_t dynamic_shared_bytes;
  // The kernel's `parameter_bytes`.
  const void* parameters;
  // The allocation that holds an address and that the device may touch, or an empty span. Answers are kept
  // until the launch ends.
  std::function<Span(uintptr_t address)> allocation_at;
};

// The conditions of the graph that this thread is running, if it is. Each has a value once a kernel sets it.
using Conditions = std::map<uint64_t, std::optional<unsigned>>;
inline thread_local Conditions* running_conditions = nullptr;

// Any number of threads may call this at once. Each failure is sticky: 700 for a wild access, 716 for a
// misaligned one, and 719 for a misused barrier or warp operation, or a trap.
Outcome Run(const Kernel& kernel, const Launch& launch);

class Module {
 public:
  // `architecture` is the device's, such as 90. Gives null, with 200 for bytes that are no whole image, or
  // 209 for a cubin of another architecture.
  static std::unique_ptr<Module> Load(const void* image, int architecture, Outcome* failure);
  ~Module();

  // Null if there is none.
  const Kernel* Find(std::string_view name) const;

 private:
  Module();

  std::unique_ptr<Image> image_;
  std::vector<Kernel> kernels_;
};

}  // namespace cuda_double
