// A pool of threads, started on demand.
#pragma once

#include <cstddef>
#include <functional>

namespace flatten_rt::detail {

/// Packing gains little from more threads than this.
constexpr std::size_t most_threads = 12;

/// Starts a thread that takes no signals and is never joined. False if there is no room for one.
bool start_thread(const std::function<void()> &body);

/// How many threads `in_parallel` uses at most, the caller included.
std::size_t parallelism();

/// Calls `task(0)` to `task(count - 1)` and waits for them. The caller takes part, so this works
/// when no thread can be started. Rethrows what a task throws.
void in_parallel(std::size_t count, const std::function<void(std::size_t)> &task);

/// Calls `step` on up to `threads` workers until it returns false, in turn with other such jobs.
/// A step may never run, and must not call CUDA: the program may reset the device or exit at any
/// time.
void in_background(std::size_t threads, const std::function<bool()> &step);

} // namespace flatten_rt::detail
