#pragma once

#include <napi.h>

#include <memory>

#include "block.h"

namespace lanewise {

// The most bytes that `viewOf` takes on this host, which may be none.
uint64_t maxViewBytes(Napi::Env env);

// An ArrayBuffer over some of a block's bytes, which keeps the block alive.
Napi::Value viewOf(Napi::Env env, std::shared_ptr<Block> block, std::byte* bytes, size_t length);

}  // namespace lanewise
