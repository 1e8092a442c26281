#pragma once

#include <string>

namespace cuda_double {

struct Built {
  // Empty if the compiler failed.
  std::string shared_object;
  std::string log;
};

// Runs `$CXX`, or else `c++`. `architecture` is such as 90.
Built BuildOnHost(const std::string& text, int architecture);

}  // namespace cuda_double
