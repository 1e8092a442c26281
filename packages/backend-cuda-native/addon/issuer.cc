#include "issuer.h"

namespace lanewise::cuda {

void Issuer::issue(const Header& header, const std::vector<HostArray>& arrays) {
  const auto set = [&](const auto& memset) {
    const auto& [target, count, value] = bodyOf<Set>(header);
    memset(target, value, count, stream());
  };
  switch (header.kind) {
    case Step::kLaunch:
      return launch(bodyOf<Launch>(header));
    case Step::kCopy: {
      const auto& [target, source, bytes] = bodyOf<Copy>(header);
      return driver_.cuMemcpyDtoDAsync(target, source, bytes, stream());
    }
    case Step::kPeerCopy:
      return copyFromPeer(bodyOf<PeerCopy>(header));
    case Step::kSet8:
      return set(driver_.cuMemsetD8Async);
    case Step::kSet16:
      return set(driver_.cuMemsetD16Async);
    case Step::kSet32:
      return set(driver_.cuMemsetD32Async);
    case Step::kWrite:
    case Step::kRead:
    case Step::kPinnedWrite:
    case Step::kPinnedRead: {
      const auto& [device, array] = bodyOf<Transfer>(header);
      return transfer(header.kind, device, arrays.at(array));
    }
    default:
      throw std::logic_error("a batch has a step that no stream takes");
  }
}

void Issuer::launch(const Launch& launch) {
  const auto& [function, grid, block, sharedBytes, parameterBytes] = launch;
  ParameterBytes parameters(&launch + 1, parameterBytes);
  driver_.cuLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2], sharedBytes,
                         stream(), nullptr, parameters.extra());
}

void Issuer::copyFromPeer(const PeerCopy& step) {
  // The source belongs to another device of the same JavaScript thread.
  const auto held = lease_.hold();
  if (peers_.insert(step.sourceContext).second) {
    int reachable = 0;
    driver_.cuDeviceCanAccessPeer(&reachable, context_->device, step.sourceDevice);
    // Someone may have enabled it already, and without it the driver copies through the host.
    if (reachable) driver_.cuCtxEnablePeerAccess.attempt(step.sourceContext, 0);
  }
  const auto& [target, source, bytes] = step.copy;
  driver_.cuMemcpyPeerAsync(target, context_->handle(), source, step.sourceContext, bytes, stream());
}

void Issuer::transfer(Step kind, Address device, HostArray host) {
  if (kind == Step::kPinnedWrite || kind == Step::kPinnedRead) {
    const auto held = lease_.hold();
    return kind == Step::kPinnedWrite ? driver_.cuMemcpyHtoDAsync(device, host.data, host.bytes, stream())
                                      : driver_.cuMemcpyDtoHAsync(host.data, device, host.bytes, stream());
  }
  if (!relay_) relay_.emplace(context_, stream(), lease_);
  kind == Step::kWrite ? relay_->write(device, host.data, host.bytes)
                       : relay_->read(host.data, device, host.bytes);
}

}  // namespace lanewise::cuda
