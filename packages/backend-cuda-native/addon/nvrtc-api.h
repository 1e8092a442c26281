// All that the addon knows of nvrtc.h. test/headers.cc holds each row against NVIDIA's own header.
#pragma once

#include <cstddef>

#define LANEWISE_NVRTC_FUNCTIONS(X)                                                                 \
  X(nvrtcGetErrorString, const char*, Result)                                                       \
  X(nvrtcVersion, Result, int*, int*)                                                               \
  X(nvrtcGetNumSupportedArchs, Result, int*)                                                        \
  X(nvrtcGetSupportedArchs, Result, int*)                                                           \
  X(nvrtcCreateProgram, Result, _nvrtcProgram**, const char*, const char*, int, const char* const*, \
    const char* const*)                                                                             \
  X(nvrtcDestroyProgram, Result, _nvrtcProgram**)                                                   \
  X(nvrtcCompileProgram, Result, _nvrtcProgram*, int, const char* const*)                           \
  X(nvrtcGetProgramLogSize, Result, _nvrtcProgram*, size_t*)                                        \
  X(nvrtcGetProgramLog, Result, _nvrtcProgram*, char*)                                              \
  X(nvrtcGetCUBINSize, Result, _nvrtcProgram*, size_t*)                                             \
  X(nvrtcGetCUBIN, Result, _nvrtcProgram*, char*)                                                   \
  X(nvrtcGetPTXSize, Result, _nvrtcProgram*, size_t*)                                               \
  X(nvrtcGetPTX, Result, _nvrtcProgram*, char*)

struct _nvrtcProgram;

namespace lanewise::nvrtc {

enum class Result : unsigned { NVRTC_SUCCESS = 0 };

}  // namespace lanewise::nvrtc
