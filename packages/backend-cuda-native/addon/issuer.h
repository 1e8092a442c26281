#pragma once

#include <optional>
#include <unordered_set>

#include "batch.h"
#include "card.h"
#include "relay.h"

namespace lanewise::cuda {

// Turns steps into calls on one stream. One thread uses it, with the context current. All may throw.
class Issuer {
 public:
  explicit Issuer(const Card& card)
      : context_(card.context),
        driver_(context_->driver),
        lease_(*card.lease),
        stream_(context_, CU_STREAM_NON_BLOCKING) {}

  void issue(const Header& header, const std::vector<HostArray>& arrays);

  CUstream_st* stream() const { return stream_.get(); }
  // Null until a transfer has needed one.
  Relay* relay() { return relay_ ? &*relay_ : nullptr; }

 private:
  void launch(const Launch& launch);
  void copyFromPeer(const PeerCopy& step);
  void transfer(Step kind, Address device, HostArray host);

  SharedContext context_;
  const Driver& driver_;
  Lease& lease_;
  Stream stream_;
  std::optional<Relay> relay_;
  std::unordered_set<CUctx_st*> peers_;
};

}  // namespace lanewise::cuda
