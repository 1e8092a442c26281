#pragma once

#include "issuer.h"
#include "worker.h"

namespace lanewise::cuda {

// A stream with two threads. One hands batches to the driver, and the other sleeps until the card has
// finished each, so the next is on its way meanwhile. It waits on an event, which a device error also ends: a
// host function would never be called.
class Queue : public std::enable_shared_from_this<Queue> {
 public:
  explicit Queue(std::shared_ptr<Card> card) : card_(std::move(card)) {}

  // Batches are reported in order.
  void submit(Batch batch);

 private:
  struct Flight;

  void send(Flight& flight);
  void issueSteps(Flight& flight);
  void land(Flight& flight);

  std::shared_ptr<Card> card_;
  std::optional<Issuer> issuer_;
  Worker sender_;
  Worker waiter_;
};

}  // namespace lanewise::cuda
