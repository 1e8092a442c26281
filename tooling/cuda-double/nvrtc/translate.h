#pragma once

#include <string>

namespace cuda_double {

// CUDA C++ as a C++ file for the host, which exports `cuda_double_link`. `name` is for messages.
std::string Translate(const std::string& source, const std::string& name);

}  // namespace cuda_double
