#pragma once

#include <dlfcn.h>

namespace lanewise {

// Node unloads an addon with the last worker thread that used it, when our own threads may still be inside.
inline void stayLoaded() {
  Dl_info self;
  if (dladdr(reinterpret_cast<void*>(&stayLoaded), &self)) dlopen(self.dli_fname, RTLD_NOW | RTLD_NODELETE);
}

}  // namespace lanewise
