// All that the addon knows of cuda.h. test/headers.cc holds each row against NVIDIA's own headers.
#pragma once

#include <cstddef>
#include <cstdint>

// The version is that of the function's PFN_ typedef. It picks the signature, so it never follows the
// driver's.
#define LANEWISE_DRIVER_FUNCTIONS(X)                                                                        \
  X(cuGetErrorName, 6000, Result, const char**)                                                             \
  X(cuGetErrorString, 6000, Result, const char**)                                                           \
  X(cuInit, 2000, unsigned)                                                                                 \
  X(cuDriverGetVersion, 2020, int*)                                                                         \
  X(cuDeviceGetCount, 2000, int*)                                                                           \
  X(cuDeviceGet, 2000, Device*, int)                                                                        \
  X(cuDeviceGetName, 2000, char*, int, Device)                                                              \
  X(cuDeviceTotalMem, 3020, size_t*, Device)                                                                \
  X(cuDeviceGetAttribute, 2000, int*, DeviceAttribute, Device)                                              \
  X(cuDeviceCanAccessPeer, 4000, int*, Device, Device)                                                      \
  X(cuDevicePrimaryCtxRetain, 7000, CUctx_st**, Device)                                                     \
  X(cuDevicePrimaryCtxRelease, 11000, Device)                                                               \
  X(cuCtxGetCurrent, 4000, CUctx_st**)                                                                      \
  X(cuCtxSetCurrent, 4000, CUctx_st*)                                                                       \
  X(cuCtxEnablePeerAccess, 4000, CUctx_st*, unsigned)                                                       \
  X(cuMemAlloc, 3020, Address*, size_t)                                                                     \
  X(cuMemFree, 3020, Address)                                                                               \
  X(cuMemHostAlloc, 2020, void**, size_t, unsigned)                                                         \
  X(cuMemHostGetDevicePointer, 3020, Address*, void*, unsigned)                                             \
  X(cuMemFreeHost, 2000, void*)                                                                             \
  X(cuMemcpyHtoDAsync, 3020, Address, const void*, size_t, CUstream_st*)                                    \
  X(cuMemcpyDtoHAsync, 3020, void*, Address, size_t, CUstream_st*)                                          \
  X(cuMemcpyDtoDAsync, 3020, Address, Address, size_t, CUstream_st*)                                        \
  X(cuMemcpyPeerAsync, 4000, Address, CUctx_st*, Address, CUctx_st*, size_t, CUstream_st*)                  \
  X(cuMemsetD8Async, 3020, Address, unsigned char, size_t, CUstream_st*)                                    \
  X(cuMemsetD16Async, 3020, Address, unsigned short, size_t, CUstream_st*)                                  \
  X(cuMemsetD32Async, 3020, Address, unsigned, size_t, CUstream_st*)                                        \
  X(cuStreamCreate, 2000, CUstream_st**, unsigned)                                                          \
  X(cuStreamSynchronize, 2000, CUstream_st*)                                                                \
  X(cuStreamDestroy, 4000, CUstream_st*)                                                                    \
  X(cuEventCreate, 2000, CUevent_st**, unsigned)                                                            \
  X(cuEventRecord, 2000, CUevent_st*, CUstream_st*)                                                         \
  X(cuEventSynchronize, 2000, CUevent_st*)                                                                  \
  X(cuEventElapsedTime, 2000, float*, CUevent_st*, CUevent_st*)                                             \
  X(cuEventDestroy, 4000, CUevent_st*)                                                                      \
  X(cuModuleLoadData, 2000, CUmod_st**, const void*)                                                        \
  X(cuModuleGetFunction, 2000, CUfunc_st**, CUmod_st*, const char*)                                         \
  X(cuModuleUnload, 2000, CUmod_st*)                                                                        \
  X(cuFuncGetAttribute, 2020, int*, FunctionAttribute, CUfunc_st*)                                          \
  X(cuFuncSetAttribute, 9000, CUfunc_st*, FunctionAttribute, int)                                           \
  X(cuLaunchKernel, 4000, CUfunc_st*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    CUstream_st*, void**, void**)

// Each is CU_DEVICE_ATTRIBUTE_ and its name. JavaScript is given them all.
#define LANEWISE_DEVICE_ATTRIBUTES(X)      \
  X(MAX_THREADS_PER_BLOCK, 1)              \
  X(MAX_BLOCK_DIM_X, 2)                    \
  X(MAX_BLOCK_DIM_Y, 3)                    \
  X(MAX_BLOCK_DIM_Z, 4)                    \
  X(MAX_GRID_DIM_X, 5)                     \
  X(MAX_GRID_DIM_Y, 6)                     \
  X(MAX_GRID_DIM_Z, 7)                     \
  X(CLOCK_RATE, 13)                        \
  X(MULTIPROCESSOR_COUNT, 16)              \
  X(KERNEL_EXEC_TIMEOUT, 17)               \
  X(MAX_THREADS_PER_MULTIPROCESSOR, 39)    \
  X(COMPUTE_CAPABILITY_MAJOR, 75)          \
  X(COMPUTE_CAPABILITY_MINOR, 76)          \
  X(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97) \
  X(MAX_BLOCKS_PER_MULTIPROCESSOR, 106)

#define LANEWISE_DRIVER_CONSTANTS(X)                                       \
  X(Result, CUDA_SUCCESS, 0)                                               \
  X(Result, CUDA_ERROR_OUT_OF_MEMORY, 2)                                   \
  X(FunctionAttribute, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)         \
  X(FunctionAttribute, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)              \
  X(FunctionAttribute, CU_FUNC_ATTRIBUTE_NUM_REGS, 4)                      \
  X(FunctionAttribute, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8) \
  X(uint64_t, CU_GET_PROC_ADDRESS_LEGACY_STREAM, 1)                        \
  X(unsigned, CU_MEMHOSTALLOC_PORTABLE, 1)                                 \
  X(unsigned, CU_MEMHOSTALLOC_DEVICEMAP, 2)                                \
  X(unsigned, CU_STREAM_NON_BLOCKING, 1)                                   \
  X(unsigned, CU_EVENT_BLOCKING_SYNC, 1)                                   \
  X(unsigned, CU_EVENT_DISABLE_TIMING, 2)                                  \
  X(uintptr_t, CU_LAUNCH_PARAM_END_AS_INT, 0)                              \
  X(uintptr_t, CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT, 1)                   \
  X(uintptr_t, CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT, 2)

struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUmod_st;
struct CUstream_st;

namespace lanewise::cuda {

enum class Result : unsigned {};
enum class DeviceAttribute : unsigned {};
enum class FunctionAttribute : unsigned {};
enum class SymbolStatus : unsigned {};
using Device = int;
using Address = unsigned long long;

#define X(type, name, value) constexpr type name = type{value};
LANEWISE_DRIVER_CONSTANTS(X)
#undef X

// The one function that is looked up by its exported name: the others' plain names keep their oldest ABI.
using GetProcAddress = Result (*)(const char*, void**, int, uint64_t, SymbolStatus*);
constexpr char kGetProcAddress[] = "cuGetProcAddress_v2";

}  // namespace lanewise::cuda
