#include "steps/backlog.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace flatten_rt {
namespace detail {
namespace {

/// A run is cut where the next is likely to repeat it, and the longer it is the less is asked.
constexpr std::size_t long_run = 48;
constexpr std::chrono::nanoseconds quickest_launch(2500);

// Not an object, since time loops also run in static destructors.
thread_local Backlog *this_threads = nullptr;

/// By a caller that the tool has not seen. The legacy stream cannot be.
bool is_captured(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return stream != cudaStreamLegacy && cudaStreamIsCapturing(stream, &status) == cudaSuccess &&
         status != cudaStreamCaptureStatusNone;
}

} // namespace

Backlog *Backlog::current() { return this_threads; }

Backlog *Backlog::putting_off() {
  Backlog *const backlog = this_threads;
  return backlog != nullptr && backlog->is_putting_off && !backlog->is_given_up ? backlog : nullptr;
}

bool Backlog::was_accepted(const Configuration &configuration) const {
  return configuration.stream == stream && is_valid_grid(configuration.grid) &&
         std::ranges::any_of(accepted, [&](const Configuration &known) {
           return known.kernel == configuration.kernel && known.block == configuration.block &&
                  known.shared_bytes >= configuration.shared_bytes;
         });
}

bool Backlog::ends_run(const Launch &next) const {
  if (launches.size() < long_run)
    return false;
  if (launches.size() < 2 * long_run)
    return next == launches.front();
  return launches.size() >= 4 * long_run ||
         next.configuration.kernel == launches.front().configuration.kernel;
}

void Backlog::submit(std::size_t count) {
  if (count == 0)
    return;
  graphs.run(std::span(launches).first(count));
  launches.erase(launches.begin(), launches.begin() + static_cast<std::ptrdiff_t>(count));
  if (awaited)
    awaited = 0;
}

void Backlog::add(Launch launch) {
  residents.prepare_for(launch);
  if (was_accepted(launch.configuration)) {
    due = std::max(due, std::chrono::steady_clock::now()) + quickest_launch;
    if (ends_run(launch))
      submit(launches.size());
    launches.push_back(std::move(launch));
    // So few make no graph, and had better start now.
    if (++stretch <= last_stretch && last_stretch < Graphs::shortest_run)
      submit(launches.size());
    return;
  }
  // The first of its kind is made at once, so that a refusal shows where the program looks for it.
  submit(launches.size());
  stream = launch.configuration.stream;
  if (launch.run() == cudaSuccess) {
    accepted.push_back(launch.configuration);
    is_given_up |= is_captured(stream);
    return;
  }
  is_given_up = true;
  if (awaited && cudaDeviceSynchronize() == cudaSuccess)
    awaited.reset();
}

bool Backlog::add_wait() {
  if (!std::exchange(has_strangers, false)) {
    owe_wait();
    return true;
  }
  submit(launches.size());
  is_given_up |= !has_concurrent_managed_access(current_device());
  return false;
}

/// Some programs read a result without waiting, and get it because launching takes longer than
/// their kernels do. The host gets no further ahead of the device than it would have.
void Backlog::keep_pace() {
  const auto is_early = [until = std::exchange(due, {})] {
    return std::chrono::steady_clock::now() < until;
  };
  if (is_early())
    quietly(Context::current(), [&] {
      while (is_early() && cudaStreamQuery(stream) == cudaErrorNotReady) {
      }
      return cudaSuccess;
    });
}

void Backlog::catch_up(After after) {
  if (stretch != 0)
    last_stretch = std::exchange(stretch, 0);
  if (after == waits && awaited) {
    if (*awaited == launches.size())
      due = {};
    submit(*awaited);
    awaited.reset();
    const cudaError_t error = cudaDeviceSynchronize();
    if (error != cudaSuccess && (options & checks_errors) != 0) {
      std::fprintf(stderr, "flatten: a kernel of a time loop failed: %s\n",
                   cudaGetErrorString(error));
      std::exit(EXIT_FAILURE); // NOLINT(concurrency-mt-unsafe): as the program's own check would
    }
  }
  submit(launches.size());
  if (after == waits)
    keep_pace();
}

bool put_off_wait() {
  Backlog *const backlog = Backlog::putting_off();
  return backlog != nullptr && backlog->add_wait();
}

} // namespace detail

using detail::this_threads;

TimeLoop::TimeLoop(unsigned options) : is_outermost(this_threads == nullptr) {
  if (is_outermost)
    this_threads = new detail::Backlog;
  this_threads->options |= options;
  was_putting_off = std::exchange(this_threads->is_putting_off, true);
  this_threads->has_strangers |= !was_putting_off;
}

TimeLoop::~TimeLoop() {
  this_threads->is_putting_off = was_putting_off;
  if (!was_putting_off)
    this_threads->catch_up(waits);
  if (is_outermost)
    delete std::exchange(this_threads, nullptr);
}

InOrder::InOrder(After after) {
  if (this_threads == nullptr)
    return;
  was_putting_off = std::exchange(this_threads->is_putting_off, false);
  this_threads->catch_up(after);
  if (after == waits && was_putting_off) {
    this_threads->neighbours.note_host_code();
    this_threads->residents.note_host_code();
  }
}

void InOrder::end() {
  if (!std::exchange(was_putting_off, false))
    return;
  this_threads->is_putting_off = true;
  this_threads->has_strangers |= (this_threads->options & other_streams) != 0;
}

} // namespace flatten_rt
