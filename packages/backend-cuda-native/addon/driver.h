#pragma once

#include "graph-api.h"
#include "library.h"

namespace lanewise::cuda {

struct DriverError : std::runtime_error {
  DriverError(const std::string& message, Result status) : runtime_error(message), status(status) {}
  Result status;
};

class Driver {
 public:
  template <typename... Parameters>
  class Function {
   public:
    Function(const Driver& driver, const char* name, int version)
        : driver_(driver), name_(name), address_(reinterpret_cast<Pointer>(driver.find(name, version))) {}

    // Throws DriverError.
    void operator()(Parameters... arguments) const { driver_.check(name_, address_(arguments...)); }
    Result attempt(Parameters... arguments) const { return address_(arguments...); }

   private:
    using Pointer = Result (*)(Parameters...);
    const Driver& driver_;
    const char* name_;
    Pointer address_;
  };

  // Throws like the driver's own constructor, on one that is too old.
  struct Graphs {
    explicit Graphs(const Driver& driver) : driver(driver) {}

    const Driver& driver;
#define X(name, version, ...) const Function<__VA_ARGS__> name{driver, #name, version};
    LANEWISE_GRAPH_FUNCTIONS(X)
#undef X
  };

  // Throws std::runtime_error if the library or one of its functions is missing.
  explicit Driver(const std::string& path) : library(path) {}
  Driver(const Driver&) = delete;

  const Library library;
#define X(name, version, ...) const Function<__VA_ARGS__> name{*this, #name, version};
  LANEWISE_DRIVER_FUNCTIONS(X)
#undef X

  void check(const char* call, Result status) const {
    if (status != CUDA_SUCCESS) fail(call, status);
  }

 private:
  void* find(const char* name, int version) const;
  [[noreturn]] void fail(const char* call, Result status) const;
};

}  // namespace lanewise::cuda
