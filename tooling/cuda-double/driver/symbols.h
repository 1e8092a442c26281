// How the double's functions are found, and what every call checks first.
#pragma once

#include <cudaTypedefs.h>

#include "state.h"

namespace cuda_double {

// A call that needs an idle card waits for one, and meanwhile no other call on its context can start.
enum class Needs { kNothing, kInit, kContext, kIdleCard };

bool Offer(const char* name, int version, void* address);
CUresult Admit(const char* name, Needs needs);

// Defines a function and offers it through cuGetProcAddress. NVIDIA's typedef of that version checks its
// signature. The body runs under the lock.
#define DRIVER_FUNCTION(name, version, needs, parameters)                                           \
  static CUresult Body##name parameters;                                                            \
  static const bool offered##name =                                                                 \
      Offer(#name, version, reinterpret_cast<void*>(PFN_##name##_v##version([](auto... arguments) { \
              const std::lock_guard lock(state.mutex);                                              \
              const CUresult status = Admit(#name, Needs::needs);                                   \
              return status != CUDA_SUCCESS ? status : Body##name(arguments...);                    \
            })));                                                                                   \
  static CUresult Body##name parameters

}  // namespace cuda_double
