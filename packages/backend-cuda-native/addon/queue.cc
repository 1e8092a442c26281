#include "queue.h"

#include <deque>

#include "graph.h"

namespace lanewise::cuda {

struct Queue::Flight {
  std::shared_ptr<Queue> queue;
  Batch batch;
  BatchResult result;
  std::optional<Event> end;
  std::shared_ptr<const Clock::Mark> origin;
  // One before each command and one after it.
  std::deque<Event> stamps;
};

void Queue::submit(Batch batch) {
  auto flight = std::make_shared<Flight>();
  flight->queue = shared_from_this();
  flight->batch = std::move(batch);
  sender_.post([this, flight = std::move(flight)]() mutable {
    Traffic& traffic = card_->context->traffic();
    traffic.enter();
    send(*flight);
    waiter_.post([this, &traffic, flight = std::move(flight)]() mutable {
      land(*flight);
      const auto report = std::move(flight->batch.report);
      BatchResult result = std::move(flight->result);
      // Whoever hears the report may close the device, and count on being its last owner.
      flight.reset();
      traffic.leave([&] { report(std::move(result)); });
    });
  });
}

void Queue::send(Flight& flight) {
  const SharedContext& context = card_->context;
  if (flight.batch.description) flight.batch.graph->describe(std::move(*flight.batch.description));
  try {
    const Current current(*context);
    if (!issuer_) issuer_.emplace(*card_);
    flight.end.emplace(context, kSleepingEvent);
    if (flight.batch.timed) flight.origin = card_->clock.recentMark();
    issueSteps(flight);
    try {
      context->driver.cuEventRecord(flight.end->get(), issuer_->stream());
    } catch (const DriverError&) {
      // The batch must not be reported while the card may still be using its memory.
      context->driver.cuStreamSynchronize.attempt(issuer_->stream());
      throw;
    }
    if (Relay* relay = issuer_->relay(); relay && relay->owesReads()) {
      context->driver.cuEventSynchronize(flight.end->get());
      relay->deliver();
    }
  } catch (...) {
    flight.result.crash = std::current_exception();
    if (issuer_ && issuer_->relay()) issuer_->relay()->forgetReads();
  }
}

void Queue::issueSteps(Flight& flight) {
  const auto stamp = [&] {
    if (!flight.batch.timed) return;
    const Event& event = flight.stamps.emplace_back(card_->context, kTimingEvent);
    card_->context->driver.cuEventRecord(event.get(), issuer_->stream());
  };
  const std::vector<uint64_t>& words = flight.batch.words;
  const auto headerAt = [&](size_t at) -> const Header& {
    return *reinterpret_cast<const Header*>(&words[at]);
  };
  uint32_t command = 0;
  try {
    if (Graph* graph = flight.batch.graph.get()) {
      card_->checkWanted();
      graph->prepare();
      stamp();
      graph->launch(issuer_->stream());
      stamp();
    }
    for (size_t at = 0; at < words.size(); command++) {
      card_->checkWanted();
      stamp();
      for (; at < words.size() && headerAt(at).command == command; at += headerAt(at).words) {
        issuer_->issue(headerAt(at), flight.batch.arrays);
      }
      stamp();
    }
  } catch (...) {
    flight.result.refusal = std::current_exception();
    flight.result.refusedCommand = command;
    while (flight.stamps.size() > 2 * command) flight.stamps.pop_back();
  }
}

void Queue::land(Flight& flight) {
  if (!flight.end) return;
  try {
    const Current current(*card_->context);
    card_->context->driver.cuEventSynchronize(flight.end->get());
    if (flight.result.crash) return;
    for (const Event& stamp : flight.stamps) {
      flight.result.times.push_back(card_->clock.timeOf(stamp, *flight.origin));
    }
  } catch (...) {
    flight.result.crash = std::current_exception();
  }
}

}  // namespace lanewise::cuda
