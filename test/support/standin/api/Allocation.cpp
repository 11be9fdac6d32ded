// Allocation, registration and queries about memory.
#include "device/Device.h"

#include <cuda_runtime_api.h>

using namespace standin;

namespace {

constexpr std::size_t pitchAlignment = 512;

cudaError_t obtain(Origin origin, void **pointer, std::size_t size) {
  if (!pointer || Memory::isDeviceAddress(addressOf(pointer)))
    return refuse(cudaErrorInvalidValue, "the host cannot store the new pointer there");
  *pointer = nullptr;
  if (size == 0)
    return cudaSuccess;
  const LockedDevice device;
  const Allocation *made =
      device->admitAllocation() ? device->memory.allocate(origin, size) : nullptr;
  if (!made)
    return refuse(cudaErrorMemoryAllocation, "out of memory");
  *pointer = pointerTo(made->start);
  return cudaSuccess;
}

cudaError_t allocate(Origin origin, void **pointer, std::size_t size) {
  if (const cudaError_t error = requireNoStrictCapture())
    return error;
  return obtain(origin, pointer, size);
}

/// Like CUDA, waits for the device first.
bool release(Origin origin, void *pointer) {
  const LockedDevice device;
  if (!pointer)
    return true;
  device->queue.finishAll();
  return device->memory.release(origin, addressOf(pointer));
}

cudaError_t requireManaged(const void *pointer, std::size_t count) {
  const LockedDevice device;
  const Allocation *found = device->memory.find(addressOf(pointer));
  if (found && found->holds(addressOf(pointer), count) &&
      (found->origin == Origin::Managed || found->origin == Origin::ManagedVariable))
    return cudaSuccess;
  return refuse(cudaErrorInvalidValue, "the range is not within one managed allocation");
}

cudaMemoryType typeOf(const Allocation &allocation) {
  if (!allocation.hostCanReach())
    return cudaMemoryTypeDevice;
  const bool pinned =
      allocation.origin == Origin::Pinned || allocation.origin == Origin::Registered;
  return pinned ? cudaMemoryTypeHost : cudaMemoryTypeManaged;
}

} // namespace

cudaError_t cudaMalloc(void **pointer, size_t size) {
  return allocate(Origin::Device, pointer, size);
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t) {
  return obtain(Origin::Device, pointer, size);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
  *pitch = (width + pitchAlignment - 1) / pitchAlignment * pitchAlignment;
  return cudaMalloc(pointer, *pitch * height);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *volume, cudaExtent extent) {
  volume->xsize = extent.width;
  volume->ysize = extent.height;
  return cudaMallocPitch(&volume->ptr, &volume->pitch, extent.width, extent.height * extent.depth);
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned) {
  return allocate(Origin::Managed, pointer, size);
}

cudaError_t cudaMallocHost(void **pointer, size_t size) {
  return allocate(Origin::Pinned, pointer, size);
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned) {
  return cudaMallocHost(pointer, size);
}

cudaError_t cudaFree(void *pointer) {
  if (const cudaError_t error = requireNoStrictCapture())
    return error;
  if (release(Origin::Device, pointer) || release(Origin::Managed, pointer))
    return cudaSuccess;
  return refuse(cudaErrorInvalidValue, "cudaFree of something that cudaMalloc did not return");
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
  const LockedDevice device;
  const Allocation *found = device->memory.find(addressOf(pointer));
  if (pointer && (!found || found->origin != Origin::Device || found->start != addressOf(pointer)))
    return refuse(cudaErrorInvalidValue, "cudaFreeAsync of something that is not device memory");
  return submit(stream,
                [=] { LockedDevice()->memory.release(Origin::Device, addressOf(pointer)); });
}

cudaError_t cudaFreeHost(void *pointer) {
  if (const cudaError_t error = requireNoStrictCapture())
    return error;
  if (release(Origin::Pinned, pointer))
    return cudaSuccess;
  return refuse(cudaErrorInvalidValue, "cudaFreeHost of something that is not pinned");
}

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned) {
  if (!pointer || size == 0 || Memory::isDeviceAddress(addressOf(pointer)))
    return refuse(cudaErrorInvalidValue, "no host memory to register");
  const LockedDevice device;
  if (!device->admitAllocation())
    return refuse(cudaErrorMemoryAllocation, "out of memory");
  if (!device->memory.adopt(pointer, size))
    return refuse(cudaErrorHostMemoryAlreadyRegistered, "the range is registered already");
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *pointer) {
  if (pointer && release(Origin::Registered, pointer))
    return cudaSuccess;
  return refuse(cudaErrorHostMemoryNotRegistered, "the range is not registered");
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
  *attributes = {.type = cudaMemoryTypeUnregistered, .device = cudaInvalidDeviceId};
  const LockedDevice device;
  if (const Allocation *found = device->memory.find(addressOf(pointer))) {
    void *same = const_cast<void *>(pointer);
    *attributes = {typeOf(*found), 0, same, found->hostCanReach() ? same : nullptr};
  }
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **onDevice, void *onHost, unsigned) {
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, onHost);
  if (attributes.type != cudaMemoryTypeHost)
    return refuse(cudaErrorInvalidValue, "the memory is not pinned");
  *onDevice = attributes.devicePointer;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
  *free = *total = Memory::capacity;
  return cudaSuccess;
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t count, cudaMemLocation, unsigned,
                                 cudaStream_t) {
  LockedDevice()->counts.prefetchedBytes += count;
  return requireManaged(pointer, count);
}

cudaError_t cudaMemAdvise(const void *pointer, size_t count, cudaMemoryAdvise, cudaMemLocation) {
  return requireManaged(pointer, count);
}
#else
cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t count, int, cudaStream_t) {
  LockedDevice()->counts.prefetchedBytes += count;
  return requireManaged(pointer, count);
}

cudaError_t cudaMemAdvise(const void *pointer, size_t count, cudaMemoryAdvise, int) {
  return requireManaged(pointer, count);
}
#endif
