#pragma once

#include <stdexcept>
#include <string>

#include "libraries.h"

namespace lanewise {

// A shared library that is never unloaded: NVIDIA's keep threads and exit handlers of their own.
class Library {
 public:
  // Throws std::runtime_error with the loader's message.
  explicit Library(const std::string& path) : handle_(openLibrary(path)) {}

  template <typename Function>
  void find(const char* name, Function& function) const {
    function = reinterpret_cast<Function>(findSymbol(handle_, name));
    if (!function) throw std::runtime_error(std::string("it has no ") + name);
  }

  // The same for all who loaded one file, by whatever name.
  const void* identity() const { return handle_; }

 private:
  void* handle_;
};

}  // namespace lanewise
