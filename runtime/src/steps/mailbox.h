// Pinned memory through which a kernel hands a few bytes to the host.
#pragma once

#include "support/context.h"

#include <utility>

namespace flatten_rt::detail {

class Mailbox {
public:
  static constexpr std::size_t size = 4096;

  Mailbox() = default;
  Mailbox(const Mailbox &) = delete;
  Mailbox &operator=(const Mailbox &) = delete;
  ~Mailbox() {
    if (bytes != nullptr && !context.was_reset())
      cudaFreeHost(bytes);
  }

  /// Null if it cannot be had.
  void *open() {
    if (!std::exchange(was_tried, true)) {
      context = Context::current();
      if (quietly(context, [&] { return cudaHostAlloc(&bytes, size, 0); }) != cudaSuccess)
        bytes = nullptr;
    }
    return bytes;
  }

private:
  void *bytes = nullptr;
  bool was_tried = false;
  Context context;
};

} // namespace flatten_rt::detail
