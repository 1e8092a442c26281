// Modules, their functions, and launches.
#include <cstring>
#include <thread>

#include "symbols.h"

namespace cuda_double {
namespace {

// What a kernel may use without asking.
constexpr size_t kPlainSharedBytes = 48 << 10;
constexpr size_t kMaxParameterBytes = 4096;

CUresult Unknown() { return Violation("a module or function is not loaded here", CUDA_ERROR_INVALID_HANDLE); }

std::shared_ptr<Function> FunctionOf(CUfunction handle) {
  const auto function = current->functions.Find(handle);
  return function && current->modules.Find(function->owner) ? function : nullptr;
}

bool Fits(const std::array<unsigned, 3>& size, CUdevice_attribute first_limit) {
  for (int axis = 0; axis < 3; axis++) {
    if (size[axis] == 0 || size[axis] > unsigned(AttributeOf(CUdevice_attribute(first_limit + axis))))
      return false;
  }
  return true;
}

// Values are copied during the call.
std::optional<std::string> ParametersFrom(const Kernel& kernel, void** pointers, void** extra) {
  std::string bytes(kernel.parameter_bytes, '\0');
  if (pointers && extra) return std::nullopt;
  if (pointers) {
    for (const auto [offset, size] : kernel.parameters) std::memcpy(&bytes[offset], *pointers++, size);
    return bytes;
  }
  const char* buffer = nullptr;
  size_t size = 0;
  for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) buffer = static_cast<const char*>(extra[1]);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) size = *static_cast<const size_t*>(extra[1]);
  }
  if (size != bytes.size() || (size > 0 && !buffer)) return std::nullopt;
  return std::string(buffer, buffer + size);
}

Operation OperationFor(const Function& function, Launch launch, std::string parameters) {
  return [=, card = current]() mutable -> Outcome {
    if (Setting("hold", 0)) {
      Remark("held a kernel");
      while (Setting("hold", 0)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (const CUresult injected = InjectedAt("kernel")) return {injected, "A kernel was made to fail."};
    if (const std::lock_guard lock(state.mutex); !card->modules.Find(function.owner))
      return {Violation("a module was unloaded under a launch", CUDA_ERROR_LAUNCH_FAILED),
              "use after unload"};
    std::vector<std::shared_ptr<Allocation>> held;
    launch.parameters = parameters.data();
    launch.allocation_at = [&](uintptr_t address) -> Span {
      const std::lock_guard lock(state.mutex);
      const auto found = AllocationAt(address);
      if (!found || found->owner != card) return {};
      if (found->kind == Allocation::Kind::kPinned && !(found->flags & CU_MEMHOSTALLOC_DEVICEMAP)) return {};
      return held.emplace_back(found)->span;
    };
    return Run(*function.kernel, launch);
  };
}

}  // namespace

DRIVER_FUNCTION(cuModuleLoadData, 2000, kIdleCard, (CUmodule * handle, const void* image)) {
  Outcome failure;
  std::shared_ptr<Module> module = Module::Load(image, state.capability, &failure);
  if (module)
    *handle = current->modules.Add(module);
  else
    Remark(failure.message);
  return static_cast<CUresult>(failure.code);
}

DRIVER_FUNCTION(cuModuleGetFunction, 2000, kIdleCard,
                (CUfunction * handle, CUmodule owner, const char* name)) {
  const auto module = current->modules.Find(owner);
  if (!module) return Unknown();
  const Kernel* const kernel = module->Find(name);
  if (!kernel) return CUDA_ERROR_NOT_FOUND;
  if (kernel->static_shared_bytes > kPlainSharedBytes || kernel->parameter_bytes > kMaxParameterBytes)
    return Violation("a kernel has too much static shared memory, or too many parameters");
  *handle = current->functions.Add(std::make_shared<Function>(
      Function{module, owner, kernel, kPlainSharedBytes - kernel->static_shared_bytes}));
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuModuleUnload, 2000, kIdleCard, (CUmodule handle)) {
  return current->modules.Remove(handle) ? CUDA_SUCCESS : Unknown();
}

DRIVER_FUNCTION(cuFuncGetAttribute, 2020, kContext,
                (int* value, CUfunction_attribute attribute, CUfunction handle)) {
  const auto function = FunctionOf(handle);
  if (!function) return Unknown();
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      *value = std::min<long long>(function->kernel->max_threads, Setting("threadsByRegisters", 1024));
      return CUDA_SUCCESS;
    case CU_FUNC_ATTRIBUTE_NUM_REGS:
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
      *value = 0;
      return CUDA_SUCCESS;
    default:
      return Violation("function attribute " + std::to_string(attribute) + " is unknown");
  }
}

DRIVER_FUNCTION(cuFuncSetAttribute, 9000, kContext,
                (CUfunction handle, CUfunction_attribute attribute, int value)) {
  const auto function = FunctionOf(handle);
  if (!function) return Unknown();
  const size_t limit = AttributeOf(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value < 0 ||
      value + function->kernel->static_shared_bytes > limit) {
    return Violation("a function was given more shared memory than the card has, or another attribute");
  }
  function->max_dynamic_shared_bytes = value;
  return CUDA_SUCCESS;
}

CUresult PrepareLaunch(CUfunction handle, const Launch& launch, void** pointers, void** extra,
                       Operation* operation) {
  const auto function = FunctionOf(handle);
  if (!function) return Unknown();
  if (!Fits(launch.grid, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X) ||
      !Fits(launch.block, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X))
    return Violation("a grid or block is empty or too large");
  if (launch.block[0] * launch.block[1] * launch.block[2] > function->kernel->max_threads)
    return Violation("a block exceeds its kernel's bounds", CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  if (launch.dynamic_shared_bytes > function->max_dynamic_shared_bytes)
    return Violation("a launch has more shared memory than its function was allowed");
  const auto parameters = ParametersFrom(*function->kernel, pointers, extra);
  if (!parameters) return Violation("a launch's parameters do not match its kernel");
  *operation = OperationFor(*function, launch, *parameters);
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuLaunchKernel, 4000, kContext,
                (CUfunction handle, unsigned columns, unsigned rows, unsigned layers, unsigned width,
                 unsigned height, unsigned depth, unsigned shared_bytes, CUstream stream, void** pointers,
                 void** extra)) {
  const Launch launch{{columns, rows, layers}, {width, height, depth}, shared_bytes, nullptr, nullptr};
  Operation operation;
  const CUresult status = PrepareLaunch(handle, launch, pointers, extra, &operation);
  return status != CUDA_SUCCESS ? status : Enqueue(stream, operation);
}

}  // namespace cuda_double
