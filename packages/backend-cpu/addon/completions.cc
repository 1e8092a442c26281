#include "completions.h"

namespace lanewise {
namespace {

// Undefined in the usual case: a batch that ran to its end and was not timed.
Napi::Value outcomeOf(Napi::Env env, const Batch& batch) {
  if (!batch.refusedGrid() && batch.times().empty()) return env.Undefined();
  auto outcome = Napi::Object::New(env);
  outcome["commandsRun"] = static_cast<double>(batch.commandsRun());
  auto times = Napi::Float64Array::New(env, batch.times().size());
  for (size_t i = 0; i < batch.times().size(); i++) times[i] = batch.times()[i] / 1e6;
  outcome["times"] = times;
  if (batch.refusedGrid()) {
    auto grid = Napi::Array::New(env, 3);
    for (uint32_t axis = 0; axis < 3; axis++) grid[axis] = static_cast<double>((*batch.refusedGrid())[axis]);
    outcome["refusedGrid"] = grid;
  }
  return outcome;
}

}  // namespace

std::shared_ptr<Completions> Completions::open(Napi::Env env) {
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

std::pair<Napi::Value, void*> Completions::expect(Napi::Object owner) {
  const Napi::Env env = owner.Env();
  napi_deferred deferred;
  napi_value promise;
  if (napi_create_promise(env, &deferred, &promise) != napi_ok) throw Napi::Error::New(env);
  if (expected_++ == 0) {
    owner_.Reset(owner, 1);
    napi_ref_threadsafe_function(env, channel_);
  }
  return {Napi::Value(env, promise), deferred};
}

void Completions::report(std::unique_ptr<Batch> batch) {
  std::lock_guard lock(mutex_);
  if (!channel_) return;
  if (napi_call_threadsafe_function(channel_, batch.get(), napi_tsfn_nonblocking) == napi_ok) batch.release();
}

void Completions::close() {
  std::lock_guard lock(mutex_);
  if (channel_) napi_release_threadsafe_function(channel_, napi_tsfn_abort);
  channel_ = nullptr;
}

void Completions::deliver(napi_env env, napi_value, void* context, void* data) {
  const std::unique_ptr<Batch> batch(static_cast<Batch*>(data));
  if (!env) return;
  auto& self = *static_cast<Completions*>(context);
  if (--self.expected_ == 0) {
    self.owner_.Reset();
    if (self.channel_) napi_unref_threadsafe_function(env, self.channel_);
  }
  try {
    napi_resolve_deferred(env, static_cast<napi_deferred>(batch->ticket()), outcomeOf(env, *batch));
  } catch (const Napi::Error&) {
    // The thread is being terminated, so nothing is left to tell.
  }
}

}  // namespace lanewise
