#include "libraries.h"

#include <dlfcn.h>

#include <stdexcept>

namespace lanewise {

void* openLibrary(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) throw std::runtime_error(dlerror());
  return library;
}

void closeLibrary(void* library) { dlclose(library); }

void* findSymbol(void* library, const char* name) { return dlsym(library, name); }

std::string fileHolding(const void* address) {
  Dl_info found;
  if (!dladdr(address, &found)) throw std::runtime_error("it is in no file");
  return found.dli_fname;
}

void stayLoaded() {
  Dl_info self;
  if (dladdr(reinterpret_cast<void*>(&stayLoaded), &self)) dlopen(self.dli_fname, RTLD_NOW | RTLD_NODELETE);
}

}  // namespace lanewise
