// Allocations, copies and fills.
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "symbols.h"

namespace cuda_double {
namespace {

using Kind = Allocation::Kind;

constexpr int kDirt = 0xa7;
// The rest of a block is not touched, so that a card can be larger than the host.
constexpr size_t kMostDirt = 256 << 20;

struct Range {
  uintptr_t address;
  size_t bytes;
  Kind kind;
  CUcontext context = current;

  std::shared_ptr<Allocation> Find() const {
    const auto found = AllocationAt(address);
    const bool fits = found && found->kind == kind && bytes <= found->span.end - address;
    return fits && (found->owner == context || found->flags & CU_MEMHOSTALLOC_PORTABLE) ? found : nullptr;
  }

  template <typename Element = char>
  Element* data() const {
    return reinterpret_cast<Element*>(address);
  }
};

Range Pinned(const void* data, size_t bytes) {
  return {reinterpret_cast<uintptr_t>(data), bytes, Kind::kPinned};
}

uintptr_t Allocate(Kind kind, size_t bytes, unsigned flags) {
  const auto allocation = std::make_shared<Allocation>(current, kind, bytes, flags);
  state.allocations[allocation->span.begin] = allocation;
  return allocation->span.begin;
}

CUresult Free(uintptr_t address, Kind kind) {
  const auto allocation = Range{address, 0, kind}.Find();
  if (!allocation || allocation->span.begin != address) return Violation("freed what was not allocated");
  if (kind == Kind::kDevice) current->bytes_in_use -= allocation->span.end - address;
  state.allocations.erase(address);
  return CUDA_SUCCESS;
}

// The ranges are checked at the call, and again when the work's turn comes.
CUresult PrepareOn(std::vector<Range> ranges, Operation* operation, std::function<void()> work) {
  for (const Range& range : ranges) {
    if (range.bytes == 0) return Violation("a copy or fill of no bytes");
    if (range.Find()) continue;
    return Violation(range.kind == Kind::kPinned ? "an asynchronous copy of memory that is not pinned"
                                                 : "a copy or fill outside the context's allocations");
  }
  *operation = [=]() -> Outcome {
    std::vector<std::shared_ptr<Allocation>> held;
    {
      const std::lock_guard lock(state.mutex);
      for (const Range& range : ranges) held.push_back(range.Find());
    }
    if (std::ranges::count(held, nullptr) > 0)
      return {Violation("memory was freed under a copy or fill", CUDA_ERROR_ILLEGAL_ADDRESS),
              "use after free"};
    work();
    return {};
  };
  return CUDA_SUCCESS;
}

CUresult PrepareCopy(Range to, Range from, Operation* operation) {
  if (to.address < from.address + from.bytes && from.address < to.address + to.bytes)
    return Violation("a copy's ranges overlap");
  return PrepareOn({to, from}, operation, [=] { std::memcpy(to.data(), from.data(), to.bytes); });
}

CUresult Copy(Range to, Range from, CUstream stream) {
  Operation operation;
  const CUresult status = PrepareCopy(to, from, &operation);
  return status != CUDA_SUCCESS ? status : Enqueue(stream, operation);
}

template <typename Element>
CUresult Fill(CUdeviceptr address, Element value, size_t count, CUstream stream) {
  Operation operation;
  const CUresult status = PrepareFill(address, value, sizeof value, count, &operation);
  return status != CUDA_SUCCESS ? status : Enqueue(stream, operation);
}

}  // namespace

CUresult PrepareCopy(CUdeviceptr to, CUdeviceptr from, size_t bytes, Operation* operation) {
  return PrepareCopy(Range{to, bytes, Kind::kDevice}, Range{from, bytes, Kind::kDevice}, operation);
}

CUresult PrepareFill(CUdeviceptr to, unsigned value, unsigned element_bytes, size_t count,
                     Operation* operation) {
  if (element_bytes != 1 && element_bytes != 2 && element_bytes != 4)
    return Violation("a fill's elements are of no known size");
  if (to % element_bytes != 0) return Violation("a fill is misaligned");
  const Range range{to, count * element_bytes, Kind::kDevice};
  return PrepareOn({range}, operation, [=] {
    if (element_bytes == 1) std::memset(range.data(), value, count);
    if (element_bytes == 2) std::fill_n(range.data<uint16_t>(), count, value);
    if (element_bytes == 4) std::fill_n(range.data<uint32_t>(), count, value);
  });
}

Allocation::Allocation(CUcontext owner, Kind kind, size_t bytes, unsigned flags)
    : owner(owner), kind(kind), flags(flags) {
  void* const data =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
  span.begin = reinterpret_cast<uintptr_t>(std::memset(data, kDirt, std::min(bytes, kMostDirt)));
  span.end = span.begin + bytes;
}

Allocation::~Allocation() { munmap(reinterpret_cast<void*>(span.begin), span.end - span.begin); }

std::shared_ptr<Allocation> AllocationAt(uintptr_t address) {
  const auto after = state.allocations.upper_bound(address);
  if (after == state.allocations.begin()) return nullptr;
  const auto& allocation = std::prev(after)->second;
  return address < allocation->span.end ? allocation : nullptr;
}

DRIVER_FUNCTION(cuMemAlloc, 3020, kContext, (CUdeviceptr * address, size_t bytes)) {
  if (bytes == 0) return Violation("cuMemAlloc of no bytes");
  if (bytes > state.memory_bytes - current->bytes_in_use) return CUDA_ERROR_OUT_OF_MEMORY;
  current->bytes_in_use += bytes;
  *address = Allocate(Kind::kDevice, bytes, 0);
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuMemHostAlloc, 2020, kContext, (void** data, size_t bytes, unsigned flags)) {
  if (bytes == 0) return Violation("cuMemHostAlloc of no bytes");
  if (bytes > state.memory_bytes) return CUDA_ERROR_OUT_OF_MEMORY;
  *data = reinterpret_cast<void*>(Allocate(Kind::kPinned, bytes, flags));
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuMemHostGetDevicePointer, 3020, kContext,
                (CUdeviceptr * address, void* data, unsigned flags)) {
  const auto allocation = Pinned(data, 1).Find();
  if (flags != 0 || !allocation || !(allocation->flags & CU_MEMHOSTALLOC_DEVICEMAP))
    return Violation("the device's pointer to memory that is not mapped");
  *address = reinterpret_cast<uintptr_t>(data);
  return CUDA_SUCCESS;
}

DRIVER_FUNCTION(cuMemFree, 3020, kIdleCard, (CUdeviceptr address)) { return Free(address, Kind::kDevice); }

DRIVER_FUNCTION(cuMemFreeHost, 2000, kIdleCard, (void* data)) {
  return Free(reinterpret_cast<uintptr_t>(data), Kind::kPinned);
}

DRIVER_FUNCTION(cuMemcpyHtoDAsync, 3020, kContext,
                (CUdeviceptr to, const void* from, size_t bytes, CUstream stream)) {
  return Copy({to, bytes, Kind::kDevice}, Pinned(from, bytes), stream);
}

DRIVER_FUNCTION(cuMemcpyDtoHAsync, 3020, kContext,
                (void* to, CUdeviceptr from, size_t bytes, CUstream stream)) {
  return Copy(Pinned(to, bytes), {from, bytes, Kind::kDevice}, stream);
}

DRIVER_FUNCTION(cuMemcpyDtoDAsync, 3020, kContext,
                (CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)) {
  return Copy({to, bytes, Kind::kDevice}, {from, bytes, Kind::kDevice}, stream);
}

DRIVER_FUNCTION(cuMemcpyPeerAsync, 4000, kContext,
                (CUdeviceptr to, CUcontext target, CUdeviceptr from, CUcontext source, size_t bytes,
                 CUstream stream)) {
  Remark(target->peers.contains(source) ? "copied directly from a peer"
                                        : "copied from a peer through the host");
  return Copy({to, bytes, Kind::kDevice, target}, {from, bytes, Kind::kDevice, source}, stream);
}

DRIVER_FUNCTION(cuMemsetD8Async, 3020, kContext,
                (CUdeviceptr to, unsigned char value, size_t count, CUstream stream)) {
  return Fill(to, value, count, stream);
}

DRIVER_FUNCTION(cuMemsetD16Async, 3020, kContext,
                (CUdeviceptr to, unsigned short value, size_t count, CUstream stream)) {
  return Fill(to, value, count, stream);
}

DRIVER_FUNCTION(cuMemsetD32Async, 3020, kContext,
                (CUdeviceptr to, unsigned value, size_t count, CUstream stream)) {
  return Fill(to, value, count, stream);
}

}  // namespace cuda_double
