#include "driver.h"

namespace lanewise::cuda {

void* Driver::find(const char* name, int version) const {
  GetProcAddress getProcAddress;
  library.find(kGetProcAddress, getProcAddress);
  void* address = nullptr;
  SymbolStatus found;
  const Result status = getProcAddress(name, &address, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, &found);
  if (status != CUDA_SUCCESS) {
    throw DriverError("cuGetProcAddress gave error " + std::to_string(unsigned(status)) + " for " + name,
                      status);
  }
  // A function that the driver does not know is a success with no address.
  if (!address) throw std::runtime_error(std::string("it has no ") + name);
  return address;
}

void Driver::fail(const char* call, Result status) const {
  const char* name = nullptr;
  const char* text = nullptr;
  cuGetErrorName.attempt(status, &name);
  cuGetErrorString.attempt(status, &text);
  std::string message =
      std::string(call) + " gave " + (name ? name : "error " + std::to_string(unsigned(status)));
  if (text) message += std::string(" (") + text + ")";
  throw DriverError(message, status);
}

}  // namespace lanewise::cuda
