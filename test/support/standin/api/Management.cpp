// Choosing, querying and resetting the device, and errors.
#include "device/Device.h"
#include "device/Fault.h"

#include <cuda_runtime_api.h>

#include <climits>
#include <utility>

using namespace standin;

namespace {

constexpr cudaDeviceProp properties() {
  cudaDeviceProp device{.name = "CPU stand-in"};
  device.totalGlobalMem = Memory::capacity;
  device.sharedMemPerBlock = std::size_t{48} << 10;
  device.warpSize = 32;
  device.memPitch = maxPitch;
  device.maxThreadsPerBlock = maxThreadsPerBlock;
  device.maxThreadsDim[0] = device.maxThreadsDim[1] = maxThreadsPerBlock;
  device.maxThreadsDim[2] = maxBlockDepth;
  device.maxGridSize[0] = INT_MAX;
  device.maxGridSize[1] = device.maxGridSize[2] = maxGridHeight;
  device.major = 9;
  device.multiProcessorCount = multiprocessors;
  device.maxThreadsPerMultiProcessor = maxThreadsPerMultiprocessor;
  device.unifiedAddressing = device.managedMemory = device.concurrentManagedAccess = 1;
  device.canMapHostMemory = device.cooperativeLaunch = 1;
  return device;
}

cudaError_t requireDevice(int index) {
  return index == 0 ? cudaSuccess : refuse(cudaErrorInvalidDevice, "there is only device 0");
}

} // namespace

cudaError_t cudaGetDeviceCount(int *count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int *index) {
  *index = 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int index) {
  if (const cudaError_t error = requireDevice(index))
    return error;
  LockedDevice()->primaryIsActive = true;
  boundContext() = primaryContext();
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *device, int index) {
  *device = properties();
  return requireDevice(index);
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int index) {
  constexpr cudaDeviceProp device = properties();
  const std::map<cudaDeviceAttr, int> values{
      {cudaDevAttrMaxPitch, device.memPitch},
      {cudaDevAttrMaxThreadsPerBlock, device.maxThreadsPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlock, device.sharedMemPerBlock},
      {cudaDevAttrMaxThreadsPerMultiProcessor, device.maxThreadsPerMultiProcessor},
      {cudaDevAttrCooperativeLaunch, device.cooperativeLaunch},
      {cudaDevAttrWarpSize, device.warpSize},
      {cudaDevAttrMultiProcessorCount, device.multiProcessorCount},
      {cudaDevAttrComputeCapabilityMajor, device.major},
      {cudaDevAttrComputeCapabilityMinor, device.minor},
      {cudaDevAttrManagedMemory, device.managedMemory},
      {cudaDevAttrConcurrentManagedAccess, LockedDevice()->concurrentManagedAccess},
      {cudaDevAttrPageableMemoryAccess, device.pageableMemoryAccess},
  };
  if (!values.contains(attribute))
    fault("unsupported device attribute " + std::to_string(attribute));
  *value = values.at(attribute);
  return requireDevice(index);
}

/// The stand-in has no limit on the stack, the heap or the printf buffer.
cudaError_t cudaDeviceSetLimit(cudaLimit, size_t) { return cudaSuccess; }

cudaError_t cudaDeviceSynchronize() {
  const LockedDevice device;
  if (device->streams.invalidateCaptures([](const Stream &) { return true; }))
    return refuse(cudaErrorStreamCaptureUnsupported, "waiting for the device during a capture");
  device->queue.finishAll();
  return cudaSuccess;
}

cudaError_t cudaDeviceReset() {
  const LockedDevice device;
  device->queue.finishAll();
  device->memory.reset();
  device->streams.reset();
  device->events.clear();
  device->loaded.clear();
  device->primaryIsActive = false;
  ++device->resets;
  return cudaSuccess;
}

cudaError_t cudaPeekAtLastError() { return lastError(); }
cudaError_t cudaGetLastError() { return std::exchange(lastError(), cudaSuccess); }

const char *cudaGetErrorString(cudaError_t error) {
  switch (error) {
  case cudaSuccess:
    return "no error";
  case cudaErrorInvalidValue:
    return "invalid argument";
  case cudaErrorMemoryAllocation:
    return "out of memory";
  case cudaErrorInvalidPitchValue:
    return "invalid pitch argument";
  case cudaErrorNotReady:
    return "device not ready";
  default:
    return "refused by the stand-in";
  }
}

const char *cudaGetErrorName(cudaError_t error) {
  return error == cudaSuccess ? "cudaSuccess" : cudaGetErrorString(error);
}
