#include "device/Device.h"

#include "device/Fault.h"

#include <cstdio>
#include <cstdlib>

namespace standin {
namespace {

/// Never destroyed: programs call CUDA from static destructors.
template <class T> T &immortal() {
  static T *const instance = new T;
  return *instance;
}

std::recursive_mutex &deviceMutex() {
  if (isHostFunctionThread())
    fault("a host function calls CUDA");
  return immortal<std::recursive_mutex>();
}

[[gnu::destructor]] void printCounts() {
  if (!std::getenv("STANDIN_COUNTS"))
    return;
  const Counts total = counts();
  std::fprintf(stderr, "stand-in: allocations=%zu live=%zu copies=%zu launches=%zu\n",
               total.allocations, total.live, total.copies, total.launches);
}

} // namespace

LockedDevice::LockedDevice() : device(immortal<Device>()), lock(deviceMutex()) {}

cudaError_t &lastError() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t refuse(cudaError_t error, const char *reason) {
  std::fprintf(stderr, "stand-in: refused: %s\n", reason);
  return lastError() = error;
}

CUcontext primaryContext() { return reinterpret_cast<CUcontext>(1); }

CUcontext &boundContext() {
  thread_local CUcontext context = nullptr;
  return context;
}

bool &isHostFunctionThread() {
  thread_local bool answer = false;
  return answer;
}

cudaError_t useStream(cudaStream_t handle, Stream *&stream) {
  const LockedDevice device;
  stream = device->streams.find(handle);
  if (!stream)
    return refuse(cudaErrorInvalidResourceHandle, "no such stream");
  if (device->streams.isLegacy(*stream) &&
      device->streams.invalidateCaptures([](const Stream &other) { return other.blocking; }))
    return refuse(cudaErrorStreamCaptureImplicit, "the legacy stream waits for a captured one");
  return cudaSuccess;
}

cudaError_t requireNoStrictCapture() {
  const cudaStreamCaptureMode mode = threadCaptureMode();
  const auto forbids = [&](const Stream &stream) {
    const Capture &capture = *stream.capture;
    if (mode == cudaStreamCaptureModeRelaxed || capture.mode == cudaStreamCaptureModeRelaxed)
      return false;
    return capture.thread == std::this_thread::get_id() ||
           (mode == cudaStreamCaptureModeGlobal && capture.mode == cudaStreamCaptureModeGlobal);
  };
  if (LockedDevice()->streams.invalidateCaptures(forbids))
    return refuse(cudaErrorStreamCaptureUnsupported, "the mode of a capture forbids this call");
  return cudaSuccess;
}

cudaError_t submit(cudaStream_t handle, Work work) {
  const LockedDevice device;
  Stream *stream = nullptr;
  if (const cudaError_t error = useStream(handle, stream))
    return error;
  device->streams.submit(*stream, std::move(work));
  return cudaSuccess;
}

Counts counts() {
  const LockedDevice device;
  const Memory &memory = device->memory;
  device->counts.live = memory.countLive(Origin::Device) + memory.countLive(Origin::Managed);
  device->counts.livePinned =
      memory.countLive(Origin::Pinned) + memory.countLive(Origin::Registered);
  return device->counts;
}

void setConcurrentManagedAccess(bool supported) {
  LockedDevice()->concurrentManagedAccess = supported;
}

void failAllocation(std::size_t n) {
  const LockedDevice device;
  device->failingAllocation = device->counts.allocations + n;
}

} // namespace standin
