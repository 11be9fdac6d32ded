#include "support/context.h"

#include "support/errors.h"
#include "support/sizes.h"

#include <flatten/detail/restrict.h>

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <thread>

namespace flatten_rt::detail {
namespace {

thread_local bool uses_cuda = false;

/// Converts to the driver's function of that name, so that programs need not link with -lcuda.
struct EntryPoint {
  template <class Function> operator Function *() const {
    void *address = nullptr;
#if CUDART_VERSION >= 12050
    cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault);
#else
    cudaGetDriverEntryPoint(name, &address, cudaEnableDefault);
#endif
    all_found &= address != nullptr;
    return reinterpret_cast<Function *>(address);
  }

  const char *name;
  bool &all_found;
};

struct Driver {
  bool usable = true;
  decltype(cuCtxGetCurrent) *get_current = EntryPoint{"cuCtxGetCurrent", usable};
  decltype(cuCtxSetCurrent) *set_current = EntryPoint{"cuCtxSetCurrent", usable};
  decltype(cuCtxGetId) *get_id = EntryPoint{"cuCtxGetId", usable};
  decltype(cuDevicePrimaryCtxGetState) *primary_state =
      EntryPoint{"cuDevicePrimaryCtxGetState", usable};
  decltype(cuDevicePrimaryCtxRetain) *retain_primary =
      EntryPoint{"cuDevicePrimaryCtxRetain", usable};
  decltype(cuDevicePrimaryCtxRelease) *release_primary =
      EntryPoint{"cuDevicePrimaryCtxRelease", usable};
  decltype(cuPointerGetAttribute) *pointer_attribute = EntryPoint{"cuPointerGetAttribute", usable};
};

const Driver &driver() {
  static const Driver functions;
  return functions;
}

/// The thread's context, if it has a live one. Creates none.
Context bound_context() {
  Context context;
  if (!driver().usable || driver().get_current(&context.handle) != CUDA_SUCCESS ||
      context.handle == nullptr || driver().get_id(context.handle, &context.id) != CUDA_SUCCESS)
    return {};
  return context;
}

bool is_primary_of(int device, CUcontext handle) {
  // Retaining an inactive primary context would create it.
  unsigned flags = 0;
  int active = 0;
  CUcontext primary = nullptr;
  if (driver().primary_state(device, &flags, &active) != CUDA_SUCCESS || active == 0 ||
      driver().retain_primary(&primary, device) != CUDA_SUCCESS)
    return false;
  driver().release_primary(device);
  return primary == handle;
}

/// Outside relaxed mode, a call that allocates or waits would invalidate a capture in progress.
cudaError_t outside_capture(const std::function<cudaError_t()> &calls) {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  RETURN_IF_FAILED(cudaThreadExchangeStreamCaptureMode(&mode));
  const cudaError_t result = without_exceptions(calls);
  cudaThreadExchangeStreamCaptureMode(&mode);
  return result;
}

/// While a blocking stream is captured this fails harmlessly, where any other use of the legacy
/// stream would invalidate the capture.
cudaError_t may_use_legacy_stream() {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(cudaStreamLegacy, &status);
}

cudaError_t query_legacy_stream() {
  RETURN_IF_FAILED(may_use_legacy_stream());
  return cudaStreamQuery(cudaStreamLegacy);
}

pid_t watched_process = 0;

void report_stopped_kernel() {
  // A forked child must not call CUDA.
  if (getpid() != watched_process)
    return;
  // The last error outlives a reset, and the context's outlives cudaGetLastError.
  if (cudaPeekAtLastError() != cudaErrorMisalignedAddress &&
      (bound_context().handle == nullptr ||
       outside_capture(query_legacy_stream) != cudaErrorMisalignedAddress))
    return;
  std::fputs(
      "flatten: a kernel stopped at a misaligned address. FLATTEN_RESTRICT stops a kernel in "
      "this way when an array that it writes is passed to it twice.\n",
      stderr);
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

} // namespace

void watch_for_stopped_kernels() {
  // CUDA has registered its own handler by now, so this one runs first.
  [[maybe_unused]] static const int registered = [] {
    watched_process = getpid();
    return std::atexit(report_stopped_kernel);
  }();
}

int current_device() {
  uses_cuda = true;
  int device = 0;
  cudaGetDevice(&device);
  return device;
}

bool thread_uses_cuda() { return uses_cuda; }

Context Context::current() {
  const int device = current_device();
  Context now = bound_context();
  if (now.handle == nullptr && cudaSetDevice(device) == cudaSuccess)
    now = bound_context();
  if (now.handle == nullptr)
    return now;
  thread_local Context latest;
  if (latest.handle != now.handle || latest.id != now.id)
    latest = {device, now.handle, now.id, is_primary_of(device, now.handle)};
  return latest;
}

bool Context::was_reset() const {
  unsigned long long now = 0;
  return is_primary && (driver().get_id(handle, &now) != CUDA_SUCCESS || now != id);
}

cudaError_t Context::make_current() const {
  const bool done = handle != nullptr && driver().set_current(handle) == CUDA_SUCCESS;
  return done ? cudaSuccess : cudaErrorDeviceUninitialized;
}

cudaError_t quietly(const Context &context, const std::function<cudaError_t()> &calls) {
  cudaError_t result = cudaErrorOperatingSystem;
  if (cudaPeekAtLastError() == cudaSuccess && context.handle == bound_context().handle) {
    result = outside_capture(calls);
    cudaGetLastError();
    return result;
  }
  // An error cannot be put back once overwritten. It belongs to the thread, as the context does, so
  // another thread makes the calls.
  try {
    std::thread([&] {
      result = context.make_current();
      if (result == cudaSuccess)
        result = outside_capture(calls);
    }).join();
  } catch (const std::exception &) {
    return cudaErrorOperatingSystem;
  }
  return result;
}

bool seems_idle(const Context &context) {
  return context.was_reset() || quietly(context, query_legacy_stream) == cudaSuccess;
}

void wait_for_legacy_stream(const Context &context) {
  quietly(context, [] {
    RETURN_IF_FAILED(may_use_legacy_stream());
    return cudaStreamSynchronize(cudaStreamLegacy);
  });
}

bool has_concurrent_managed_access(int device) {
  int supported = 0;
  cudaDeviceGetAttribute(&supported, cudaDevAttrConcurrentManagedAccess, device);
  return supported != 0;
}

std::uintptr_t end_of_allocation(const void *address) {
  CUdeviceptr start = 0;
  std::size_t size = 0;
  const auto read = [&](void *value, CUpointer_attribute attribute) {
    return driver().pointer_attribute(value, attribute, number(address)) == CUDA_SUCCESS;
  };
  const bool known = driver().usable && read(&start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR) &&
                     read(&size, CU_POINTER_ATTRIBUTE_RANGE_SIZE);
  return known && number(address) - start < size ? start + size : 0;
}

} // namespace flatten_rt::detail
