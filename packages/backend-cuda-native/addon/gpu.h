#pragma once

#include "values.h"

namespace lanewise::cuda {

// The class that src/addon.ts declares as `Gpu`.
Napi::Function defineGpu(Napi::Env env);

}  // namespace lanewise::cuda
