#pragma once

#include <napi.h>

namespace lanewise {

// Whether an ArrayBuffer may lie over memory of ours. Electron keeps them all inside V8's sandbox.
inline bool allowsExternalBuffers(napi_env env) {
  static char byte;
  napi_value buffer;
  if (napi_create_external_arraybuffer(env, &byte, 1, nullptr, nullptr, &buffer) != napi_ok) return false;
  // Some versions of V8 abort when two live buffers share an address.
  napi_detach_arraybuffer(env, buffer);
  return true;
}

}  // namespace lanewise
