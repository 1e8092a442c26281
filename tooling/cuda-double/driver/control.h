// How a test steers the double and hears from it: through files in the folder that holds this library.
#pragma once

#include <cuda.h>

#include <string>

namespace cuda_double {

// The number in the file `name`.
long long Setting(const std::string& name, long long otherwise);

// The status in the file `fail-<point>`, which is then removed. Success if there is none.
CUresult InjectedAt(const std::string& point);

// Adds a line to the file `remarks`.
void Remark(const std::string& text);

// Adds a line to the file `violations`, for what a correct caller never does. A real driver forgives some of
// these, or goes wrong later.
CUresult Violation(const std::string& text, CUresult status = CUDA_ERROR_INVALID_VALUE);

}  // namespace cuda_double
