// Code that can be suspended in the middle, on a stack of its own.
#pragma once

#include <functional>
#include <memory>

#include <ucontext.h>

namespace flatten::checker {

class Fiber {
public:
  Fiber() = default;
  Fiber(const Fiber &) = delete;
  Fiber &operator=(const Fiber &) = delete;

  /// The code that it last had must have ended.
  void assign(std::function<void()> code);
  /// Returns when the code suspends or ends.
  void resume();
  void suspend();
  bool hasEnded() const { return !body; }
  /// To be asked by its code.
  bool isShortOfStack() const;

private:
  static void enter();

  std::function<void()> body;
  std::unique_ptr<char[]> stack;
  ucontext_t own{};
  ucontext_t caller{};
};

} // namespace flatten::checker
