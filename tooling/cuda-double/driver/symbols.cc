#include "symbols.h"

#include <unistd.h>

namespace cuda_double {
namespace {

struct Symbol {
  int version;
  void* address;
};

std::map<std::string, Symbol>& Symbols() {
  static auto& symbols = *new std::map<std::string, Symbol>;
  return symbols;
}

#define NAMED(status) {status, #status}
constexpr std::pair<CUresult, const char*> kNames[] = {
    NAMED(CUDA_SUCCESS),
    NAMED(CUDA_ERROR_INVALID_VALUE),
    NAMED(CUDA_ERROR_OUT_OF_MEMORY),
    NAMED(CUDA_ERROR_NOT_INITIALIZED),
    NAMED(CUDA_ERROR_STUB_LIBRARY),
    NAMED(CUDA_ERROR_DEVICE_UNAVAILABLE),
    NAMED(CUDA_ERROR_NO_DEVICE),
    NAMED(CUDA_ERROR_INVALID_DEVICE),
    NAMED(CUDA_ERROR_INVALID_IMAGE),
    NAMED(CUDA_ERROR_INVALID_CONTEXT),
    NAMED(CUDA_ERROR_NO_BINARY_FOR_GPU),
    NAMED(CUDA_ERROR_INVALID_HANDLE),
    NAMED(CUDA_ERROR_NOT_FOUND),
    NAMED(CUDA_ERROR_NOT_READY),
    NAMED(CUDA_ERROR_ILLEGAL_ADDRESS),
    NAMED(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES),
    NAMED(CUDA_ERROR_LAUNCH_TIMEOUT),
    NAMED(CUDA_ERROR_MISALIGNED_ADDRESS),
    NAMED(CUDA_ERROR_LAUNCH_FAILED),
    NAMED(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH),
};

CUresult NameOf(CUresult status, const char** text) {
  *text = nullptr;
  for (const auto& [known, name] : kNames) {
    if (known == status) *text = name;
  }
  return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

// The main thread is JavaScript's. It is let through, as only it could end a test's endless kernel.
void AwaitTurn(const char* name, Needs needs) {
  CUctx_st& card = *current;
  if (gettid() == getpid()) {
    if (card.operations > 0 && (card.draining || needs == Needs::kIdleCard))
      Violation(name + std::string(" would freeze the event loop in ") +
                (card.draining ? card.draining : name));
    return;
  }
  state.progress.wait(state.mutex, [&] { return !card.draining; });
  if (needs != Needs::kIdleCard) return;
  card.draining = name;
  state.progress.wait(state.mutex, [&] { return card.operations == 0; });
  card.draining = nullptr;
  state.progress.notify_all();
}

}  // namespace

bool Offer(const char* name, int version, void* address) {
  return Symbols().emplace(name, Symbol{version, address}).second;
}

CUresult Admit(const char* name, Needs needs) {
  if (const CUresult injected = InjectedAt(name)) return injected;
  if (needs == Needs::kNothing) return CUDA_SUCCESS;
  if (!state.initialized) return Violation(name + std::string(" before cuInit"), CUDA_ERROR_NOT_INITIALIZED);
  if (needs == Needs::kInit) return CUDA_SUCCESS;
  if (!current || current->uses == 0)
    return Violation(name + std::string(" with no live context current"), CUDA_ERROR_INVALID_CONTEXT);
  AwaitTurn(name, needs);
  return current->sticky;
}

DRIVER_FUNCTION(cuGetErrorName, 6000, kNothing, (CUresult status, const char** text)) {
  return NameOf(status, text);
}

DRIVER_FUNCTION(cuGetErrorString, 6000, kNothing, (CUresult, const char** text)) {
  *text = "from the test double";
  return CUDA_SUCCESS;
}

}  // namespace cuda_double

// The one export: a plain name would have the oldest signature in a real driver.
extern "C" __attribute__((visibility("default"))) CUresult cuGetProcAddress_v2(
    const char* name, void** address, int version, cuuint64_t flags, CUdriverProcAddressQueryResult* result) {
  using namespace cuda_double;
  if (version > state.version) return CUDA_ERROR_INVALID_VALUE;
  if (flags != CU_GET_PROC_ADDRESS_LEGACY_STREAM) return Violation("cuGetProcAddress with other flags");
  const auto found = Symbols().find(name);
  const bool known = found != Symbols().end() && InjectedAt(std::string("find-") + name) == CUDA_SUCCESS;
  if (known && found->second.version != version)
    return Violation(name + (" asked for at version " + std::to_string(version)));
  *address = known ? found->second.address : nullptr;
  if (result) *result = known ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  return CUDA_SUCCESS;
}
