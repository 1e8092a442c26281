#pragma once

#include <napi.h>

#include <memory>
#include <mutex>

#include "batch.h"

namespace lanewise {

// Carries finished batches from workers to the JavaScript thread, and holds its event loop open for as long
// as any is expected. Workers may outlive that thread, and their reports are then dropped.
class Completions {
 public:
  static std::shared_ptr<Completions> open(Napi::Env env);

  // Returns a promise, and the ticket for the batch that will settle it. `owner` is kept alive until then.
  std::pair<Napi::Value, void*> expect(Napi::Object owner);
  // For any thread.
  void report(std::unique_ptr<Batch> batch);
  void close();

 private:
  static void deliver(napi_env env, napi_value, void* context, void* data);

  std::mutex mutex_;
  napi_threadsafe_function channel_ = nullptr;
  size_t expected_ = 0;
  Napi::ObjectReference owner_;
};

}  // namespace lanewise
