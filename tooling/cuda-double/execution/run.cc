// Runs a grid block by block. A thread runs until it must wait, and waits end when no thread can run.
#include <algorithm>
#include <cstdio>
#include <memory>
#include <span>
#include <vector>

#include "address-space.h"
#include "fiber.h"
#include "image.h"
#include "module.h"

namespace cuda_double {
namespace {

constexpr unsigned kWarpSize = 32;

enum class State { kReady, kAtBarrier, kInWarpOperation, kExited };

struct Thread {
  std::array<unsigned, 3> id{};
  State state = State::kReady;
  std::unique_ptr<Fiber> fiber;

  // What it waits for, and then what it gets.
  const void* site = nullptr;
  WarpOperation operation = WarpOperation::kSync;
  unsigned mask = 0;
  unsigned source = 0;
  unsigned long long value = 0;
  unsigned long long result = 0;
};

std::string Hex(unsigned long long number) {
  char text[20];
  std::snprintf(text, sizeof text, "0x%llx", number);
  return text;
}

std::string Text(const std::array<unsigned, 3>& id) {
  return "(" + std::to_string(id[0]) + ", " + std::to_string(id[1]) + ", " + std::to_string(id[2]) + ")";
}

class Grid;

// Device code has no argument to find its launch by.
thread_local Grid* running = nullptr;
// Those whose last device thread has exited. Making one takes several system calls.
thread_local std::vector<std::unique_ptr<Fiber>> idle_fibers;

class Grid {
 public:
  Grid(const Kernel& kernel, const Launch& launch)
      : kernel_(kernel), launch_(launch), memory_(*kernel.image, launch) {
    for (unsigned z = 0; z < launch.block[2]; z++) {
      for (unsigned y = 0; y < launch.block[1]; y++) {
        for (unsigned x = 0; x < launch.block[0]; x++) threads_.emplace_back().id = {x, y, z};
      }
    }
  }

  Outcome Run() {
    auto& [x, y, z] = block_;
    for (z = 0; z < launch_.grid[2]; z++) {
      for (y = 0; y < launch_.grid[1]; y++) {
        for (x = 0; x < launch_.grid[0]; x++) {
          RunBlock();
          if (failed()) return outcome_;
        }
      }
    }
    return {};
  }

  // The rest of the public members run on a device thread's fiber.

  const unsigned* IdOf(Id which) const {
    if (which == Id::kThread) return current_->id.data();
    if (which == Id::kBlock) return block_.data();
    return which == Id::kBlockSize ? launch_.block.data() : launch_.grid.data();
  }

  void Access(uintptr_t address, size_t bytes, size_t alignment) {
    const Span access{address, address + bytes};
    if ((address & (alignment - 1)) != 0) {
      Fail(*current_, kMisalignedAddress, "made a misaligned access of " + std::to_string(bytes) + " bytes");
    } else if (!Contains(current_->fiber->stack(), access) && !memory_.Allows(access)) {
      Fail(*current_, kIllegalAddress, "touched " + Hex(address) + ", which is not in the device's memory");
    }
    if (failed()) current_->fiber->Pause();
  }

  unsigned Barrier(const void* site, bool vote) {
    current_->site = site;
    current_->value = vote;
    return static_cast<unsigned>(Wait(State::kAtBarrier));
  }

  unsigned long long Warp(WarpOperation operation, unsigned mask, unsigned long long value, unsigned source) {
    if ((mask >> (current_ - threads_.data()) % kWarpSize & 1) == 0) {
      Fail(*current_, kLaunchFailed, "is not in the mask " + Hex(mask) + " of its own warp operation");
    }
    current_->operation = operation;
    current_->mask = mask;
    current_->value = value;
    current_->source = source;
    return Wait(State::kInWarpOperation);
  }

  void Abort(int code, const char* message) {
    Fail(*current_, code, message);
    current_->fiber->Pause();
  }

  const AddressSpace& memory() const { return memory_; }

 private:
  [[noreturn]] static void FiberBody() {
    for (;;) {
      running->kernel_.call(running->launch_.parameters);
      running->current_->state = State::kExited;
      running->current_->fiber->Pause();
    }
  }

  bool failed() const { return outcome_.code != 0; }

  void Fail(const Thread& thread, int code, const std::string& what) {
    if (failed()) return;
    outcome_ = {code, "In " + kernel_.name + ", thread " + Text(thread.id) + " of block " + Text(block_) +
                          " " + what + "."};
  }

  unsigned long long Wait(State state) {
    Thread& thread = *current_;
    thread.state = state;
    thread.fiber->Pause();
    return thread.result;
  }

  void RunBlock() {
    memory_.DirtySharedMemory();
    for (Thread& thread : threads_) thread.state = State::kReady;
    // Blocks take turns at the two orders, so that a missing barrier shows whichever way the data flows.
    backwards_ = !backwards_;
    do {
      for (size_t step = 0; step < threads_.size() && !failed(); step++) {
        Thread& thread = threads_[backwards_ ? threads_.size() - 1 - step : step];
        if (thread.state == State::kReady) Resume(thread);
      }
    } while (!failed() && (ReleaseWarps() || ReleaseBarrier()));
  }

  void Resume(Thread& thread) {
    if (!thread.fiber) {
      if (idle_fibers.empty()) idle_fibers.push_back(std::make_unique<Fiber>(FiberBody));
      thread.fiber = std::move(idle_fibers.back());
      idle_fibers.pop_back();
    }
    current_ = &thread;
    thread.fiber->Resume();
    if (thread.state == State::kExited) idle_fibers.push_back(std::move(thread.fiber));
  }

  bool ReleaseWarps() {
    bool released = false;
    for (size_t first = 0; first < threads_.size(); first += kWarpSize) {
      const auto warp =
          std::span(threads_).subspan(first, std::min<size_t>(kWarpSize, threads_.size() - first));
      for (const Thread& thread : warp) {
        if (thread.state == State::kInWarpOperation) released |= Release(warp, thread);
      }
    }
    return released;
  }

  // Goes ahead once each lane of the mask that has not exited is in the same operation, with the same mask.
  bool Release(std::span<Thread> warp, const Thread& leader) {
    unsigned present = 0;
    unsigned votes = 0;
    for (unsigned lane = 0; lane < warp.size(); lane++) {
      const Thread& thread = warp[lane];
      if ((leader.mask >> lane & 1) == 0 || thread.state == State::kExited) continue;
      if (thread.state != State::kInWarpOperation || thread.mask != leader.mask ||
          thread.operation != leader.operation) {
        return false;
      }
      present |= 1u << lane;
      votes |= unsigned{thread.value != 0} << lane;
    }
    for (unsigned lane = 0; lane < warp.size(); lane++) {
      Thread& thread = warp[lane];
      if ((present >> lane & 1) == 0) continue;
      thread.state = State::kReady;
      if (thread.operation != WarpOperation::kShuffle) {
        thread.result = votes;
      } else if (present >> thread.source & 1) {
        thread.result = warp[thread.source].value;
      } else {
        Fail(thread, kLaunchFailed, "read lane " + std::to_string(thread.source) + ", which is inactive");
      }
    }
    return true;
  }

  // False once all have exited, or none ever can.
  bool ReleaseBarrier() {
    const Thread* waiter = nullptr;
    for (const Thread& thread : threads_) {
      if (thread.state == State::kAtBarrier) waiter = &thread;
      if (thread.state != State::kInWarpOperation) continue;
      Fail(thread, kLaunchFailed, "waits for lanes of the mask " + Hex(thread.mask) + " that do not join it");
      return false;
    }
    if (!waiter) return false;
    unsigned long long votes = 0;
    for (const Thread& thread : threads_) {
      votes += thread.value;
      if (thread.state == State::kAtBarrier && thread.site == waiter->site) continue;
      Fail(thread, kLaunchFailed,
           "does not reach the barrier at which thread " + Text(waiter->id) + " waits");
      return false;
    }
    for (Thread& thread : threads_) {
      thread.state = State::kReady;
      thread.result = votes;
    }
    return true;
  }

  const Kernel& kernel_;
  const Launch& launch_;
  AddressSpace memory_;
  std::vector<Thread> threads_;
  std::array<unsigned, 3> block_{};
  Thread* current_ = nullptr;
  bool backwards_ = false;
  Outcome outcome_;
};

}  // namespace

const Machine kMachine = {
    .id = [](Id which) { return running->IdOf(which); },
    .access =
        [](const void* address, unsigned long bytes, unsigned long alignment) {
          running->Access(reinterpret_cast<uintptr_t>(address), bytes, alignment);
        },
    .barrier = [](const void* site, bool vote) { return running->Barrier(site, vote); },
    .warp = [](WarpOperation operation, unsigned mask, unsigned long long value,
               unsigned source) { return running->Warp(operation, mask, value, source); },
    .dynamic_shared = [] { return running->memory().dynamic_shared(); },
    .is_shared =
        [](const void* address) { return running->memory().IsShared(reinterpret_cast<uintptr_t>(address)); },
    .set_conditional =
        [](unsigned long long handle, unsigned value) {
          if (!running_conditions || !running_conditions->contains(handle))
            return running->Abort(kLaunchFailed, "set a condition that its graph does not have");
          running_conditions->at(handle) = value;
        },
    .fail = [](int code, const char* message) { running->Abort(code, message); },
};

Outcome Run(const Kernel& kernel, const Launch& launch) {
  Grid grid(kernel, launch);
  running = &grid;
  return grid.Run();
}

}  // namespace cuda_double
