#pragma once

#include <napi.h>

#include <functional>
#include <memory>
#include <mutex>

namespace lanewise {

// Runs on the JavaScript thread, and gives what a promise settles with. An `Error` rejects it.
using Outcome = std::function<Napi::Value(Napi::Env)>;

// Leaves the promise alone if the thread is being terminated, as nothing is left to tell.
inline void settle(Napi::Env env, napi_deferred deferred, const Outcome& outcome) {
  try {
    const Napi::Value value = outcome(env);
    bool failed = false;
    napi_is_error(env, value, &failed);
    (failed ? napi_reject_deferred : napi_resolve_deferred)(env, deferred, value);
  } catch (const Napi::Error&) {
  }
}

// Carries outcomes from other threads to the JavaScript thread, and holds its event loop open for as long as
// any is expected. Those threads may outlive it, and their reports are then dropped.
class Completions {
 public:
  static std::shared_ptr<Completions> open(Napi::Env env) {
    using Holder = std::shared_ptr<Completions>;
    // Node calls this before it frees the channel, whether it was closed or its thread is ending.
    const auto forget = [](napi_env, void* data, void*) {
      const std::unique_ptr<Holder> holder(static_cast<Holder*>(data));
      std::lock_guard lock((*holder)->mutex_);
      (*holder)->channel_ = nullptr;
      (*holder)->owner_.Reset();
    };
    auto self = std::make_shared<Completions>();
    auto holder = std::make_unique<Holder>(self);
    const napi_status status =
        napi_create_threadsafe_function(env, nullptr, nullptr, Napi::String::New(env, "lanewise"), 0, 1,
                                        holder.get(), forget, self.get(), deliver, &self->channel_);
    if (status != napi_ok) throw Napi::Error::New(env);
    holder.release();
    napi_unref_threadsafe_function(env, self->channel_);
    return self;
  }

  // Returns a promise, and the ticket that will settle it. `owner` is kept alive until then.
  std::pair<Napi::Value, void*> expect(Napi::Object owner) {
    const Napi::Env env = owner.Env();
    napi_deferred deferred;
    napi_value promise;
    if (napi_create_promise(env, &deferred, &promise) != napi_ok) throw Napi::Error::New(env);
    if (expected_++ == 0) {
      owner_.Reset(owner, 1);
      if (holdsLoop_) napi_ref_threadsafe_function(env, channel_);
    }
    return {Napi::Value(env, promise), deferred};
  }

  // For any thread.
  void report(void* ticket, Outcome outcome) {
    auto report = std::make_unique<Report>(Report{static_cast<napi_deferred>(ticket), std::move(outcome)});
    std::lock_guard lock(mutex_);
    if (!channel_) return;
    if (napi_call_threadsafe_function(channel_, report.get(), napi_tsfn_nonblocking) == napi_ok) {
      report.release();
    } else {
      // Node has taken back this thread's use of a channel that is closing.
      channel_ = nullptr;
    }
  }

  // From now on outcomes still arrive, but the event loop may end without them.
  void releaseLoop(Napi::Env env) {
    holdsLoop_ = false;
    std::lock_guard lock(mutex_);
    if (channel_) napi_unref_threadsafe_function(env, channel_);
  }

  void close() {
    std::lock_guard lock(mutex_);
    if (channel_) napi_release_threadsafe_function(channel_, napi_tsfn_abort);
    channel_ = nullptr;
  }

 private:
  struct Report {
    napi_deferred deferred;
    Outcome outcome;
  };

  static void deliver(napi_env env, napi_value, void* context, void* data) {
    const std::unique_ptr<Report> report(static_cast<Report*>(data));
    if (!env) return;
    auto& self = *static_cast<Completions*>(context);
    if (--self.expected_ == 0) {
      self.owner_.Reset();
      std::lock_guard lock(self.mutex_);
      if (self.channel_) napi_unref_threadsafe_function(env, self.channel_);
    }
    settle(env, report->deferred, report->outcome);
  }

  std::mutex mutex_;
  napi_threadsafe_function channel_ = nullptr;
  size_t expected_ = 0;
  bool holdsLoop_ = true;
  Napi::ObjectReference owner_;
};

}  // namespace lanewise
