// Compiles only if what the addon declares agrees with NVIDIA's headers.
#include <cuda.h>
#include <cudaTypedefs.h>
#include <nvrtc.h>

#include <type_traits>

// The header's names are macros for versioned ones, and these for its numbers.
namespace theirs {
constexpr uintptr_t kEnd = CU_LAUNCH_PARAM_END_AS_INT;
constexpr uintptr_t kPointer = CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT;
constexpr uintptr_t kSize = CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT;
constexpr unsigned kPortable = CU_MEMHOSTALLOC_PORTABLE;
constexpr unsigned kDeviceMap = CU_MEMHOSTALLOC_DEVICEMAP;
}  // namespace theirs
#undef CU_LAUNCH_PARAM_END_AS_INT
#undef CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT
#undef CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT
#undef CU_MEMHOSTALLOC_PORTABLE
#undef CU_MEMHOSTALLOC_DEVICEMAP
constexpr auto CU_LAUNCH_PARAM_END_AS_INT = theirs::kEnd;
constexpr auto CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT = theirs::kPointer;
constexpr auto CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT = theirs::kSize;
constexpr auto CU_MEMHOSTALLOC_PORTABLE = theirs::kPortable;
constexpr auto CU_MEMHOSTALLOC_DEVICEMAP = theirs::kDeviceMap;

#include "driver-api.h"
#include "graph-api.h"
#include "nvrtc-api.h"

// NVIDIA's type for each of ours. An enum of ours must have the size of theirs.
template <typename Ours>
struct Theirs {
  using Type = Ours;
};
template <typename Ours>
using TheirsOf = typename Theirs<Ours>::Type;
template <typename Ours>
struct Theirs<Ours*> {
  using Type = TheirsOf<Ours>*;
};
template <typename Result, typename... Parameters>
struct Theirs<Result(Parameters...)> {
  using Type = TheirsOf<Result>(TheirsOf<Parameters>...);
};
#define SAME(Ours, Their)                         \
  template <>                                     \
  struct Theirs<Ours> {                           \
    static_assert(sizeof(Ours) == sizeof(Their)); \
    using Type = Their;                           \
  };
SAME(lanewise::cuda::Result, CUresult)
SAME(lanewise::cuda::DeviceAttribute, CUdevice_attribute)
SAME(lanewise::cuda::FunctionAttribute, CUfunction_attribute)
SAME(lanewise::cuda::SymbolStatus, CUdriverProcAddressQueryResult)
SAME(lanewise::cuda::NodeParams, CUgraphNodeParams)
SAME(lanewise::nvrtc::Result, nvrtcResult)

namespace lanewise::cuda {

#define X(name, version, ...) \
  static_assert(std::is_same_v<TheirsOf<Result (*)(__VA_ARGS__)>, PFN_##name##_v##version>, #name);
LANEWISE_DRIVER_FUNCTIONS(X)
LANEWISE_GRAPH_FUNCTIONS(X)
#undef X
static_assert(std::is_same_v<TheirsOf<GetProcAddress>, decltype(&cuGetProcAddress_v2)>);

#define X(name, code) static_assert(CU_DEVICE_ATTRIBUTE_##name == code, #name);
LANEWISE_DEVICE_ATTRIBUTES(X)
#undef X

#define X(type, name, value) static_assert(::name == value, #name);
LANEWISE_DRIVER_CONSTANTS(X)
LANEWISE_GRAPH_CONSTANTS(X)
#undef X

#define FIELD(ours, theirs)                                                          \
  static_assert(offsetof(NodeParams, ours) == offsetof(CUgraphNodeParams, theirs) && \
                    sizeof(NodeParams{}.ours) == sizeof(CUgraphNodeParams{}.theirs), \
                #ours)
FIELD(type, type);
FIELD(kernel.function, kernel.func);
FIELD(kernel.grid[0], kernel.gridDimX);
FIELD(kernel.grid[2], kernel.gridDimZ);
FIELD(kernel.block[0], kernel.blockDimX);
FIELD(kernel.block[2], kernel.blockDimZ);
FIELD(kernel.sharedBytes, kernel.sharedMemBytes);
FIELD(kernel.extra, kernel.extra);
FIELD(copy.context, memcpy.copyCtx);
FIELD(copy.source.memoryType, memcpy.copyParams.srcMemoryType);
FIELD(copy.source.device, memcpy.copyParams.srcDevice);
FIELD(copy.target.memoryType, memcpy.copyParams.dstMemoryType);
FIELD(copy.target.device, memcpy.copyParams.dstDevice);
FIELD(copy.extent[0], memcpy.copyParams.WidthInBytes);
FIELD(copy.extent[1], memcpy.copyParams.Height);
FIELD(copy.extent[2], memcpy.copyParams.Depth);
FIELD(set.target, memset.dst);
FIELD(set.pitch, memset.pitch);
FIELD(set.value, memset.value);
FIELD(set.elementBytes, memset.elementSize);
FIELD(set.width, memset.width);
FIELD(set.height, memset.height);
FIELD(set.context, memset.ctx);
FIELD(conditional.handle, conditional.handle);
FIELD(conditional.type, conditional.type);
FIELD(conditional.bodyCount, conditional.size);
FIELD(conditional.bodies, conditional.phGraph_out);
FIELD(conditional.context, conditional.ctx);

}  // namespace lanewise::cuda

namespace lanewise::nvrtc {

#define X(name, Returned, ...) \
  static_assert(std::is_same_v<TheirsOf<Returned (*)(__VA_ARGS__)>, decltype(&::name)>, #name);
LANEWISE_NVRTC_FUNCTIONS(X)
#undef X
static_assert(unsigned(Result::NVRTC_SUCCESS) == ::NVRTC_SUCCESS);

}  // namespace lanewise::nvrtc
