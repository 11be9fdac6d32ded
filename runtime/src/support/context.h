// CUDA's contexts, and ways to call CUDA that the program cannot observe.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>

namespace flatten_rt::detail {

/// The calling thread's device; 0 if CUDA is unusable, which the next call then reports.
int current_device();

/// Whether the calling thread has used CUDA through the library. Any other thread may be the one
/// that runs stream callbacks, where CUDA must not be called.
bool thread_uses_cuda();

/// One life of a context. cudaDeviceReset ends it and destroys what was made in it, after which the
/// same addresses and handles may name other things.
struct Context {
  int device = 0;
  CUcontext handle = nullptr; ///< Null if CUDA is unusable.
  unsigned long long id = 0;
  /// Whether the library may keep anything in it. A context that the program made may be destroyed
  /// at any time, and CUDA cannot be asked whether it was.
  bool is_primary = false;

  /// Creates the device's primary context if the thread has none, as the next CUDA call would.
  static Context current();

  bool was_reset() const;
  /// For the library's own threads.
  cudaError_t make_current() const;
  bool operator==(const Context &) const = default;
};

/// Runs calls that the program did not ask for, in `context`. Whether or not they fail, the
/// thread's context, its last error and any stream capture stay as they were.
cudaError_t quietly(const Context &context, const std::function<cudaError_t()> &calls);

/// Whether the legacy stream and all that it waits for have nothing to do. Streams made with
/// cudaStreamNonBlocking may still be busy: CUDA has no call that tells.
bool seems_idle(const Context &context);

/// Waits until it does, unless a capture forbids that.
void wait_for_legacy_stream(const Context &context);

/// Whether the host may touch managed memory while a kernel runs.
bool has_concurrent_managed_access(int device);

/// The address just past the allocation or registration that holds `address`; zero if none does.
std::uintptr_t end_of_allocation(const void *address);

} // namespace flatten_rt::detail
