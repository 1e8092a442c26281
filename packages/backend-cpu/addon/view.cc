#include "view.h"

#include "external-buffers.h"

// Before Node 22, Node-API makes an ArrayBuffer by way of a byte array, which ends at 4 GiB. V8 itself has no
// such limit. These are its functions as those releases have them, and they are null in a host without V8.
#define FROM_V8 __attribute__((weak, visibility("default")))
namespace v8 {

struct Isolate {
  FROM_V8 static Isolate* GetCurrent();
};

struct BackingStore {
  FROM_V8 ~BackingStore();
  static void operator delete(void* store) { ::operator delete(store); }
};

struct ArrayBuffer {
  FROM_V8 static std::unique_ptr<BackingStore> NewBackingStore(void* bytes, size_t length,
                                                               void (*release)(void*, size_t, void*),
                                                               void* holder);
  FROM_V8 static napi_value New(Isolate* isolate, std::shared_ptr<BackingStore> store);
};

}  // namespace v8

namespace lanewise {
namespace {

constexpr uint64_t kMaxSafeInteger = (uint64_t{1} << 53) - 1;

uint64_t maxNodeApiBytes(Napi::Env env) {
  return Napi::VersionManagement::GetNodeVersion(env)->major < 22 ? uint64_t{1} << 32 : kMaxSafeInteger;
}

}  // namespace

uint64_t maxViewBytes(Napi::Env env) {
  if (!allowsExternalBuffers(env)) return 0;
  return v8::ArrayBuffer::NewBackingStore && v8::ArrayBuffer::New ? kMaxSafeInteger : maxNodeApiBytes(env);
}

Napi::Value viewOf(Napi::Env env, std::shared_ptr<Block> block, std::byte* bytes, size_t length) {
  using Holder = std::shared_ptr<Block>;
  auto* holder = new Holder(std::move(block));
  if (length <= maxNodeApiBytes(env)) {
    return Napi::ArrayBuffer::New(env, bytes, length, [](Napi::Env, void*, Holder* h) { delete h; }, holder);
  }
  auto store = v8::ArrayBuffer::NewBackingStore(
      bytes, length, [](void*, size_t, void* h) { delete static_cast<Holder*>(h); }, holder);
  return {env, v8::ArrayBuffer::New(v8::Isolate::GetCurrent(), std::move(store))};
}

}  // namespace lanewise
