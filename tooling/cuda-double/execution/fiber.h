#pragma once

#include <setjmp.h>

#include "module.h"

namespace cuda_double {

// A stack on which a function can pause. It stays on the thread that made it.
class Fiber {
 public:
  // `body` never returns.
  explicit Fiber(void (*body)());
  ~Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // Runs the body until it calls `Pause`.
  void Resume();
  void Pause();

  Span stack() const { return stack_; }

 private:
  [[noreturn]] void Start();

  void (*body_)();
  Span stack_;
  bool started_ = false;
  jmp_buf inside_;
  jmp_buf outside_;
};

}  // namespace cuda_double
