#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace lanewise {

// A shared library that is never unloaded: NVIDIA's keep threads and exit handlers of their own.
class Library {
 public:
  // Throws std::runtime_error with the loader's message.
  explicit Library(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_NODELETE)) {
    if (!handle_) throw std::runtime_error(dlerror());
  }

  template <typename Function>
  void find(const char* name, Function& function) const {
    function = reinterpret_cast<Function>(dlsym(handle_, name));
    if (!function) throw std::runtime_error(std::string("it has no ") + name);
  }

  // The same for all who loaded one file, by whatever name.
  const void* identity() const { return handle_; }

 private:
  void* handle_;
};

}  // namespace lanewise
