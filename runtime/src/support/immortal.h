// The library's global state.
#pragma once

#include <pthread.h>

#include <memory>

namespace flatten_rt::detail {

/// The one T. It is made on first use and never destroyed, because the program's static
/// constructors and destructors may call the library, and worker threads outlive `main`.
template <class T> T &immortal() {
  static T *const instance = new T;
  return *instance;
}

/// The one T, for a T with threads. A child process has none of them, and may have been forked
/// while one held a lock, so it starts afresh.
template <class T> T &renewed_after_fork() {
  T &instance = immortal<T>();
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { std::construct_at(&immortal<T>()); });
  return instance;
}

} // namespace flatten_rt::detail
