// NVRTC's interface, over the host's C++ compiler. Only the test double of the driver can load what it
// builds.
#include <algorithm>
#include <cstring>
#include <iterator>
#include <string>
#include <string_view>

#include "../execution/image-format.h"
#include "host-compiler.h"
#include "translate.h"

namespace cuda_double {
namespace {

enum Result { kSuccess = 0, kInvalidInput = 3, kInvalidProgram = 4, kInvalidOption = 5, kCompilation = 6 };

// Those of NVRTC 13.0.
constexpr int kArchitectures[] = {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};

// These change nothing here. No product is ever fused.
constexpr std::string_view kHarmlessOptions[] = {
    "--std=c++17",     "--fmad=false", "--fmad=true", "--generate-line-info", "--modify-stack-limit=false",
    "--use_fast_math", "--restrict",
};

struct Program {
  std::string source;
  std::string name;
  std::string log;
  std::string cubin;
  std::string ptx;
};

struct Target {
  int architecture = kArchitectures[0];
  bool has_cubin = false;
};

bool ApplyOption(std::string_view option, Target* target) {
  for (const int architecture : kArchitectures) {
    for (const bool has_cubin : {true, false}) {
      const std::string name = (has_cubin ? "sm_" : "compute_") + std::to_string(architecture);
      if (option != "--gpu-architecture=" + name && option != "-arch=" + name) continue;
      *target = {architecture, has_cubin};
      return true;
    }
  }
  return std::ranges::count(kHarmlessOptions, option) > 0;
}

std::string ToHex(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes)
    text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return text;
}

// An old driver takes only an old compiler.
bool IsVersion12() { return std::getenv("CUDA_DOUBLE_NVRTC_12") != nullptr; }

Result Compile(Program& program, Target target) {
  if (IsVersion12() && target.has_cubin &&
      program.source.find("cudaGraphSetConditional") != std::string::npos) {
    program.log = "ptxas fatal: cudaGraphSetConditional is unresolved";
    return kCompilation;
  }
  const auto [object, log] = BuildOnHost(Translate(program.source, program.name), target.architecture);
  program.log = log;
  if (object.empty()) return kCompilation;
  const CubinHeader header{kCubinMagic, uint64_t(target.architecture), object.size(), Checksum(object)};
  const std::string cubin = std::string(reinterpret_cast<const char*>(&header), sizeof header) + object;
  program.cubin = target.has_cubin ? cubin : "";
  program.ptx = std::string(kPtxPrefix) + ToHex(cubin);
  return kSuccess;
}

// `extra` is 1 for text, which is counted and copied with its terminator.
Result SizeOf(const Program* program, std::string Program::* part, size_t extra, size_t* size) {
  if (!program || !size) return program ? kInvalidInput : kInvalidProgram;
  *size = (program->*part).size() + extra;
  return kSuccess;
}

Result Copy(const Program* program, std::string Program::* part, size_t extra, char* target) {
  if (!program || !target) return program ? kInvalidInput : kInvalidProgram;
  std::memcpy(target, (program->*part).c_str(), (program->*part).size() + extra);
  return kSuccess;
}

}  // namespace

#define EXPORT extern "C" __attribute__((visibility("default")))

EXPORT int nvrtcVersion(int* major, int* minor) {
  if (!major || !minor) return kInvalidInput;
  *major = IsVersion12() ? 12 : 13;
  *minor = 0;
  return kSuccess;
}

EXPORT const char* nvrtcGetErrorString(int result) {
  switch (result) {
    case kSuccess:
      return "NVRTC_SUCCESS";
    case kInvalidInput:
      return "NVRTC_ERROR_INVALID_INPUT";
    case kInvalidProgram:
      return "NVRTC_ERROR_INVALID_PROGRAM";
    case kInvalidOption:
      return "NVRTC_ERROR_INVALID_OPTION";
    case kCompilation:
      return "NVRTC_ERROR_COMPILATION";
    default:
      return "NVRTC_ERROR unknown";
  }
}

EXPORT int nvrtcGetNumSupportedArchs(int* count) {
  if (!count) return kInvalidInput;
  *count = std::size(kArchitectures);
  return kSuccess;
}

EXPORT int nvrtcGetSupportedArchs(int* architectures) {
  if (!architectures) return kInvalidInput;
  std::ranges::copy(kArchitectures, architectures);
  return kSuccess;
}

// It takes no headers.
EXPORT int nvrtcCreateProgram(void** program, const char* source, const char* name, int headers,
                              const char* const*, const char* const*) {
  if (!program) return kInvalidProgram;
  if (!source || headers != 0) return kInvalidInput;
  *program = new Program{source, name ? name : "default_program", "", "", ""};
  return kSuccess;
}

EXPORT int nvrtcDestroyProgram(void** program) {
  if (!program || !*program) return kInvalidProgram;
  delete static_cast<Program*>(*program);
  *program = nullptr;
  return kSuccess;
}

EXPORT int nvrtcCompileProgram(void* handle, int count, const char* const* options) {
  if (!handle) return kInvalidProgram;
  Program& program = *static_cast<Program*>(handle);
  Target target;
  for (int index = 0; index < count; index++) {
    if (ApplyOption(options[index], &target)) continue;
    program.log = std::string("nvrtc: error: unrecognized option ") + options[index];
    return kInvalidOption;
  }
  return Compile(program, target);
}

#define OUTPUT(name, part, extra)                                               \
  EXPORT int nvrtcGet##name##Size(void* program, size_t* size) {                \
    return SizeOf(static_cast<Program*>(program), &Program::part, extra, size); \
  }                                                                             \
  EXPORT int nvrtcGet##name(void* program, char* target) {                      \
    return Copy(static_cast<Program*>(program), &Program::part, extra, target); \
  }
OUTPUT(ProgramLog, log, 1)
OUTPUT(CUBIN, cubin, 0)
OUTPUT(PTX, ptx, 1)

}  // namespace cuda_double
