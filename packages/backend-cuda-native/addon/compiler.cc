#include "compiler.h"

#include <memory>

namespace lanewise::nvrtc {

Compiler::Compiler(const std::string& path) {
  const Library library(path);
#define X(name, ...) library.find(#name, name);
  LANEWISE_NVRTC_FUNCTIONS(X)
#undef X
}

void Compiler::check(Result status) const {
  if (status != Result::NVRTC_SUCCESS) throw std::runtime_error(nvrtcGetErrorString(status));
}

std::string Compiler::path() const { return fileHolding(reinterpret_cast<void*>(nvrtcVersion)); }

Compiler::Version Compiler::version() const {
  Version version;
  check(nvrtcVersion(&version.major, &version.minor));
  return version;
}

std::vector<int> Compiler::architectures() const {
  int count;
  check(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> list(count);
  check(nvrtcGetSupportedArchs(list.data()));
  return list;
}

Compiler::Output Compiler::compile(const std::string& code, const std::vector<std::string>& options,
                                   bool toPtx) const {
  _nvrtcProgram* program;
  check(nvrtcCreateProgram(&program, code.c_str(), "kernel.cu", 0, nullptr, nullptr));
  const std::unique_ptr<_nvrtcProgram*, decltype(nvrtcDestroyProgram)> owner(&program, nvrtcDestroyProgram);
  const auto fetch = [&](auto getSize, auto get) {
    size_t size;
    check(getSize(program, &size));
    std::string bytes(size, '\0');
    if (size > 0) check(get(program, bytes.data()));
    return bytes;
  };

  std::vector<const char*> arguments;
  for (const std::string& option : options) arguments.push_back(option.c_str());
  const Result status = nvrtcCompileProgram(program, arguments.size(), arguments.data());
  Output output = {"", nvrtcGetErrorString(status),
                   fetch(nvrtcGetProgramLogSize, nvrtcGetProgramLog).c_str()};
  if (status != Result::NVRTC_SUCCESS) return output;
  output.image = toPtx ? fetch(nvrtcGetPTXSize, nvrtcGetPTX) : fetch(nvrtcGetCUBINSize, nvrtcGetCUBIN);
  return output;
}

}  // namespace lanewise::nvrtc
