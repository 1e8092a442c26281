// Between JavaScript's values and ours.
#pragma once

#include <napi.h>

#include "completions.h"
#include "driver.h"

namespace lanewise {

using Call = const Napi::CallbackInfo&;

// Addresses, handles and sizes travel as doubles, which hold 53 bits exactly.
inline uint64_t integer(Napi::Value value) { return value.As<Napi::Number>().Int64Value(); }

inline Napi::Value number(Napi::Env env, uint64_t value) {
  if (value >> 53) throw Napi::Error::New(env, "the driver gave an address of more than 53 bits");
  return Napi::Number::New(env, static_cast<double>(value));
}

inline Napi::Value number(Napi::Env env, const void* handle) {
  return number(env, reinterpret_cast<uintptr_t>(handle));
}

inline std::vector<std::string> strings(Napi::Value value) {
  const auto array = value.As<Napi::Array>();
  std::vector<std::string> list;
  for (uint32_t i = 0; i < array.Length(); i++) list.push_back(array.Get(i).As<Napi::String>());
  return list;
}

// One that came from the driver has its `status`.
inline Napi::Error errorOf(Napi::Env env, std::exception_ptr thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const cuda::DriverError& failure) {
    Napi::Error error = Napi::Error::New(env, failure.what());
    error.Set("status", static_cast<double>(failure.status));
    return error;
  } catch (const std::exception& failure) {
    return Napi::Error::New(env, failure.what());
  }
}

// Runs work away from the JavaScript thread. What it throws becomes the outcome.
inline Outcome outcomeOf(const std::function<Outcome()>& work) {
  try {
    return work();
  } catch (...) {
    return [thrown = std::current_exception()](Napi::Env env) { return errorOf(env, thrown).Value(); };
  }
}

}  // namespace lanewise
