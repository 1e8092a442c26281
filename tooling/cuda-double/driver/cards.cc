// Devices and their primary contexts.
#include <algorithm>
#include <cstdio>

#include "symbols.h"

namespace cuda_double {
namespace {

bool IsCard(CUdevice device) { return device >= 0 && size_t(device) < state.cards.size(); }

void ReportLeaks(const CUctx_st& card) {
  const size_t blocks = std::ranges::count_if(
      state.allocations, [&](const auto& entry) { return entry.second->owner == &card; });
  const size_t objects = blocks + card.streams.size() + card.events.size() + card.modules.size() +
                         card.graphs.size() + card.executables.size();
  // After a sticky error nothing can be given back.
  if (objects > 0 && card.sticky == CUDA_SUCCESS)
    Violation("the context was released with " + std::to_string(objects) + " objects alive");
}

}  // namespace

// Negative for one that the double does not know.
int AttributeOf(CUdevice_attribute attribute) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR:
      return 1024;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z:
      return 64;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
      return 0x7fff'ffff;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z:
      return 65535;
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE:
      return 1'000'000;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      return 1;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR:
      return 4;
    case CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT:
      return 0;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return state.capability / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      return state.capability % 10;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
      return (state.capability >= 90 ? 227 : 64) << 10;
    default:
      return -1;
  }
}

DRIVER_FUNCTION(cuDriverGetVersion, 2020, kNothing, (int* version)) {
  *version = state.version;
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuInit, 2000, kNothing, (unsigned flags)) {
  if (flags != 0) return Violation("cuInit with flags");
  for (int device = state.cards.size(); device < Setting("cards", 1); device++)
    state.cards.emplace_back().device = device;
  state.initialized = !state.cards.empty();
  return state.initialized ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

DRIVER_FUNCTION(cuDeviceGetCount, 2000, kInit, (int* count)) {
  *count = state.cards.size();
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuDeviceGet, 2000, kInit, (CUdevice * device, int index)) {
  *device = index;
  return IsCard(index) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

DRIVER_FUNCTION(cuDeviceGetName, 2000, kInit, (char* name, int size, CUdevice device)) {
  std::snprintf(name, size, "Lanewise CUDA double %d", device);
  return IsCard(device) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

DRIVER_FUNCTION(cuDeviceTotalMem, 3020, kInit, (size_t* bytes, CUdevice device)) {
  *bytes = state.memory_bytes;
  return IsCard(device) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

DRIVER_FUNCTION(cuDeviceGetAttribute, 2000, kInit,
                (int* value, CUdevice_attribute attribute, CUdevice device)) {
  *value = AttributeOf(attribute);
  if (*value < 0) return Violation("attribute " + std::to_string(attribute) + " is unknown");
  return IsCard(device) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

DRIVER_FUNCTION(cuDeviceCanAccessPeer, 4000, kInit, (int* can, CUdevice device, CUdevice peer)) {
  *can = device != peer && Setting("peerAccess", 1);
  return IsCard(device) && IsCard(peer) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

DRIVER_FUNCTION(cuDevicePrimaryCtxRetain, 7000, kInit, (CUcontext * context, CUdevice device)) {
  if (!IsCard(device)) return CUDA_ERROR_INVALID_DEVICE;
  *context = &state.cards[device];
  (*context)->uses++;
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuDevicePrimaryCtxRelease, 11000, kInit, (CUdevice device)) {
  if (!IsCard(device) || state.cards[device].uses == 0)
    return Violation("a context was released once too often", CUDA_ERROR_INVALID_CONTEXT);
  CUctx_st& card = state.cards[device];
  if (--card.uses > 0) return CUDA_SUCCESS;
  ReportLeaks(card);
  card.peers.clear();
  Remark("released card " + std::to_string(device));
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuCtxGetCurrent, 4000, kInit, (CUcontext * context)) {
  *context = current;
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuCtxSetCurrent, 4000, kInit, (CUcontext context)) {
  current = context;
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuCtxEnablePeerAccess, 4000, kContext, (CUcontext peer, unsigned flags)) {
  if (flags != 0 || peer == current) return Violation("cuCtxEnablePeerAccess with flags, or to itself");
  if (!Setting("peerAccess", 1)) return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
  return current->peers.insert(peer).second ? CUDA_SUCCESS : CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
}

}  // namespace cuda_double
