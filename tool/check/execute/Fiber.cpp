#include "check/execute/Fiber.h"

#include <cassert>

namespace flatten::checker {
namespace {

/// Only the pages that are used take memory.
constexpr std::size_t stackBytes = 512 << 10;
constexpr std::ptrdiff_t spareBytes = 192 << 10;

thread_local Fiber *resumed = nullptr;

} // namespace

void Fiber::enter() {
  Fiber &fiber = *resumed;
  fiber.body();
  fiber.body = nullptr;
}

void Fiber::assign(std::function<void()> code) {
  assert(hasEnded());
  body = std::move(code);
  if (!stack)
    stack = std::make_unique_for_overwrite<char[]>(stackBytes);
  getcontext(&own);
  own.uc_stack = {.ss_sp = stack.get(), .ss_size = stackBytes};
  own.uc_link = &caller;
  makecontext(&own, enter, 0);
}

void Fiber::resume() {
  resumed = this;
  swapcontext(&caller, &own);
}

void Fiber::suspend() { swapcontext(&own, &caller); }

bool Fiber::isShortOfStack() const {
  return static_cast<const char *>(__builtin_frame_address(0)) - stack.get() < spareBytes;
}

} // namespace flatten::checker
