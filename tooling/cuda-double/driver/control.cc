#include "control.h"

#include <dlfcn.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace cuda_double {
namespace {

std::string PathOf(const std::string& name) {
  static const std::string& folder = *new std::string([] {
    Dl_info library;
    dladdr(reinterpret_cast<void*>(&PathOf), &library);
    return std::filesystem::path(library.dli_fname).parent_path();
  }());
  return folder + "/" + name;
}

void Append(const char* file, const std::string& line) {
  std::ofstream(PathOf(file), std::ios::app) << line + "\n";
}

}  // namespace

long long Setting(const std::string& name, long long otherwise) {
  long long value;
  return std::ifstream(PathOf(name)) >> value ? value : otherwise;
}

CUresult InjectedAt(const std::string& point) {
  const std::string name = "fail-" + point;
  const auto status = static_cast<CUresult>(Setting(name, CUDA_SUCCESS));
  // Of two threads that read the file, the one that removes it fails.
  return status != CUDA_SUCCESS && unlink(PathOf(name).c_str()) == 0 ? status : CUDA_SUCCESS;
}

void Remark(const std::string& text) { Append("remarks", text); }

CUresult Violation(const std::string& text, CUresult status) {
  Append("violations", text);
  return status;
}

}  // namespace cuda_double
