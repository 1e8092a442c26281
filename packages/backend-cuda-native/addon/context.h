// The driver's objects, each given back by its destructor, which never waits for the card.
#pragma once

#include <memory>

#include "driver.h"
#include "traffic.h"

namespace lanewise::cuda {

// One use of a card's primary context, which the whole process shares.
class Context {
 public:
  Context(std::shared_ptr<const Driver> owner, Device device)
      : driver(*owner), device(device), owner_(owner) {
    driver.cuDevicePrimaryCtxRetain(&handle_, device);
    traffic_ = &Traffic::of(handle_);
  }
  ~Context() { driver.cuDevicePrimaryCtxRelease.attempt(device); }
  Context(const Context&) = delete;

  CUctx_st* handle() const { return handle_; }
  Traffic& traffic() const { return *traffic_; }

  const Driver& driver;
  const Device device;

 private:
  std::shared_ptr<const Driver> owner_;
  CUctx_st* handle_ = nullptr;
  Traffic* traffic_;
};

using SharedContext = std::shared_ptr<const Context>;

// Makes a context current on this thread, and then puts back the one that other libraries left there.
class Current {
 public:
  explicit Current(const Context& context) : driver_(context.driver) {
    driver_.cuCtxGetCurrent(&before_);
    driver_.cuCtxSetCurrent(context.handle());
  }
  ~Current() { driver_.cuCtxSetCurrent.attempt(before_); }
  Current(const Current&) = delete;

 private:
  const Driver& driver_;
  CUctx_st* before_ = nullptr;
};

enum class Destroyed { kAtOnce, kWhenIdle };

template <typename Handle, auto create, auto destroy, Destroyed when = Destroyed::kAtOnce>
class Owned {
 public:
  // Throws DriverError.
  template <typename... Arguments>
  explicit Owned(SharedContext context, Arguments... arguments) : context_(std::move(context)) {
    const Current current(*context_);
    (context_->driver.*create)(&handle_, arguments...);
  }

  ~Owned() {
    Traffic& traffic = context_->traffic();
    auto giveBack = [context = std::move(context_), handle = handle_] {
      try {
        const Current current(*context);
        (context->driver.*destroy)(handle);
      } catch (const DriverError&) {
        // The card is lost or the process is ending, and the object goes with its context.
      }
    };
    when == Destroyed::kAtOnce ? giveBack() : traffic.whenIdle(Traffic::Job::kFree, std::move(giveBack));
  }

  Owned(const Owned&) = delete;

  Handle get() const { return handle_; }

 private:
  SharedContext context_;
  Handle handle_{};
};

using DeviceMemory = Owned<Address, &Driver::cuMemAlloc, &Driver::cuMemFree, Destroyed::kWhenIdle>;
using PinnedMemory = Owned<void*, &Driver::cuMemHostAlloc, &Driver::cuMemFreeHost, Destroyed::kWhenIdle>;
using Stream = Owned<CUstream_st*, &Driver::cuStreamCreate, &Driver::cuStreamDestroy>;
using Event = Owned<CUevent_st*, &Driver::cuEventCreate, &Driver::cuEventDestroy>;
using Module = Owned<CUmod_st*, &Driver::cuModuleLoadData, &Driver::cuModuleUnload, Destroyed::kWhenIdle>;

// A wait on any other kind of event spins a core.
constexpr unsigned kSleepingEvent = CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING;
constexpr unsigned kTimingEvent = CU_EVENT_BLOCKING_SYNC;

}  // namespace lanewise::cuda
