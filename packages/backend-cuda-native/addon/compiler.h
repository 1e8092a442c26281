#pragma once

#include <string>
#include <vector>

#include "library.h"
#include "nvrtc-api.h"

namespace lanewise::nvrtc {

// NVRTC. Any thread may use it, and everything may throw std::runtime_error.
class Compiler {
 public:
  struct Version {
    int major;
    int minor;
  };

  struct Output {
    // Empty if the compiler failed.
    std::string image;
    std::string status;
    std::string log;
  };

  explicit Compiler(const std::string& path);

  // The file that the loader chose.
  std::string path() const;
  Version version() const;
  // Such as 90.
  std::vector<int> architectures() const;
  Output compile(const std::string& code, const std::vector<std::string>& options, bool toPtx) const;

 private:
  void check(Result status) const;

#define X(name, returns, ...) returns (*name)(__VA_ARGS__);
  LANEWISE_NVRTC_FUNCTIONS(X)
#undef X
};

}  // namespace lanewise::nvrtc
