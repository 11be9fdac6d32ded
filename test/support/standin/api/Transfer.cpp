// Copies and memsets. Each is a special case of the 3D call, which holds all the checks.
// They wait as little as "API synchronization behavior" in CUDA's reference allows.
#include "device/Device.h"

#include <cuda_runtime_api.h>

#include <cstring>

using namespace standin;

namespace {

enum class Side { Host, Device, Either };

cudaMemoryType typeAt(const void *pointer) {
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, pointer);
  return attributes.type;
}

/// One end of a transfer.
struct Box {
  Address start;
  std::size_t pitch, sliceHeight;
  /// Set by `locate`.
  std::byte *bytes = nullptr;
  cudaMemoryType type = cudaMemoryTypeUnregistered;

  Box(const cudaPitchedPtr &base, cudaPos at)
      : start(addressOf(base.ptr) + (at.z * base.ysize + at.y) * base.pitch + at.x),
        pitch(base.pitch), sliceHeight(base.ysize) {}

  std::size_t offset(std::size_t z, std::size_t y) const { return (z * sliceHeight + y) * pitch; }

  cudaError_t locate(Side side, cudaExtent extent) {
    const bool severalRows = extent.height > 1 || extent.depth > 1;
    if (extent.width > pitch || (severalRows && pitch > maxPitch))
      return refuse(cudaErrorInvalidPitchValue, "the pitch is below the width or above the limit");
    if (extent.depth > 1 && extent.height > sliceHeight)
      return refuse(cudaErrorInvalidValue, "the extent is higher than a slice");

    const LockedDevice device;
    const Allocation *found = device->memory.find(start);
    if (!found) {
      if (side == Side::Device || start == 0 || Memory::isDeviceAddress(start))
        return refuse(cudaErrorInvalidValue, "the pointer is not in a live allocation");
      bytes = pointerTo(start);
      return cudaSuccess;
    }
    if (side == Side::Host && !found->hostCanReach())
      return refuse(cudaErrorInvalidValue, "a device pointer is given as host memory");
    if (!found->holds(start, offset(extent.depth - 1, extent.height - 1) + extent.width))
      return refuse(cudaErrorInvalidValue, "the transfer runs past the end of an allocation");
    bytes = found->at(start);
    type = typeAt(pointerTo(start));
    return cudaSuccess;
  }

  bool isPageable() const { return type == cudaMemoryTypeUnregistered; }
  bool isOnHost() const { return isPageable() || type == cudaMemoryTypeHost; }
};

bool isEmpty(cudaExtent extent) { return !extent.width || !extent.height || !extent.depth; }

template <class Action> void forEachRow(cudaExtent extent, Action action) {
  for (std::size_t z = 0; z < extent.depth; ++z)
    for (std::size_t y = 0; y < extent.height; ++y)
      action(z, y);
}

/// The sides of the source and of the destination.
std::pair<Side, Side> sidesOf(cudaMemcpyKind kind) {
  switch (kind) {
  case cudaMemcpyHostToHost:
    return {Side::Host, Side::Host};
  case cudaMemcpyHostToDevice:
    return {Side::Host, Side::Device};
  case cudaMemcpyDeviceToHost:
    return {Side::Device, Side::Host};
  case cudaMemcpyDeviceToDevice:
    return {Side::Device, Side::Device};
  default:
    return {Side::Either, Side::Either};
  }
}

cudaPitchedPtr plane(const void *start, std::size_t pitch, std::size_t height) {
  return {const_cast<void *>(start), pitch, pitch, height};
}

/// Replaces the source by a copy of its rows, as CUDA does before it returns.
std::shared_ptr<std::byte[]> stage(Box &from, cudaExtent extent) {
  const std::shared_ptr<std::byte[]> buffer(
      new std::byte[extent.width * extent.height * extent.depth]);
  const Box original = from;
  from.bytes = buffer.get();
  from.pitch = extent.width;
  from.sliceHeight = extent.height;
  forEachRow(extent, [&](std::size_t z, std::size_t y) {
    std::memcpy(from.bytes + from.offset(z, y), original.bytes + original.offset(z, y),
                extent.width);
  });
  return buffer;
}

cudaError_t copyVolume(const cudaMemcpy3DParms &copy, cudaStream_t handle, bool blocks) {
  const cudaExtent extent = copy.extent;
  if (copy.kind > cudaMemcpyDefault)
    return refuse(cudaErrorInvalidMemcpyDirection, "no such direction");
  if (isEmpty(extent))
    return cudaSuccess;
  const LockedDevice device;
  const auto [fromSide, toSide] = sidesOf(copy.kind);
  Box from(copy.srcPtr, copy.srcPos), to(copy.dstPtr, copy.dstPos);
  if (const cudaError_t error = from.locate(fromSide, extent))
    return error;
  if (const cudaError_t error = to.locate(toSide, extent))
    return error;
  Stream *stream = nullptr;
  if (const cudaError_t error = useStream(handle, stream))
    return error;

  ++device->counts.copies;
  const bool withinDevice = from.type == cudaMemoryTypeDevice && to.type == cudaMemoryTypeDevice;
  const bool mustWait = to.isPageable() || (from.isOnHost() && to.isOnHost());
  const bool waits = blocks ? !withinDevice : mustWait && !stream->capture;
  const bool stages = from.isPageable() && !waits && !stream->capture;
  const std::shared_ptr<std::byte[]> staged = stages ? stage(from, extent) : nullptr;
  device->streams.submit(*stream, [to, from, extent, staged] {
    forEachRow(extent, [&](std::size_t z, std::size_t y) {
      std::memmove(to.bytes + to.offset(z, y), from.bytes + from.offset(z, y), extent.width);
    });
  });
  return waits ? cudaStreamSynchronize(handle) : cudaSuccess;
}

cudaMemcpy3DParms onePlane(void *to, size_t toPitch, const void *from, size_t fromPitch,
                           size_t width, size_t height, cudaMemcpyKind kind) {
  return {.srcPtr = plane(from, fromPitch, height),
          .dstPtr = plane(to, toPitch, height),
          .extent = {width, height, 1},
          .kind = kind};
}

/// Gives `copy` the address of a byte of the symbol.
template <class Copy> cudaError_t atSymbol(const void *symbol, size_t offset, Copy copy) {
  void *start = nullptr;
  if (const cudaError_t error = cudaGetSymbolAddress(&start, symbol))
    return error;
  return copy(pointerTo(addressOf(start) + offset));
}

} // namespace

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
  return copyVolume(*copy, stream, /*blocks=*/false);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  const cudaMemcpy3DParms copy = onePlane(to, toPitch, from, fromPitch, width, height, kind);
  return cudaMemcpy3DAsync(&copy, stream);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, count, from, count, count, 1, kind, stream);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return atSymbol(symbol, offset,
                  [&](void *to) { return cudaMemcpyAsync(to, from, count, kind, stream); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t count, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return atSymbol(symbol, offset,
                  [&](void *from) { return cudaMemcpyAsync(to, from, count, kind, stream); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr volume, int value, cudaExtent extent,
                              cudaStream_t stream) {
  if (isEmpty(extent))
    return cudaSuccess;
  Box to(volume, {});
  if (const cudaError_t error = to.locate(Side::Device, extent))
    return error;
  return submit(stream, [=] {
    forEachRow(extent, [&](std::size_t z, std::size_t y) {
      std::memset(to.bytes + to.offset(z, y), value, extent.width);
    });
  });
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return cudaMemset3DAsync(plane(to, pitch, height), value, {width, height, 1}, stream);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t count, cudaStream_t stream) {
  return cudaMemset2DAsync(to, count, value, count, 1, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
  return copyVolume(*copy, nullptr, /*blocks=*/true);
}

cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  const cudaMemcpy3DParms copy = onePlane(to, toPitch, from, fromPitch, width, height, kind);
  return cudaMemcpy3D(&copy);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t count, cudaMemcpyKind kind) {
  return cudaMemcpy2D(to, count, from, count, count, 1, kind);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return atSymbol(symbol, offset, [&](void *to) { return cudaMemcpy(to, from, count, kind); });
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  return atSymbol(symbol, offset, [&](void *from) { return cudaMemcpy(to, from, count, kind); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr volume, int value, cudaExtent extent) {
  if (const cudaError_t error = cudaMemset3DAsync(volume, value, extent))
    return error;
  // It waits only for memory that the host can see.
  const bool waits = !isEmpty(extent) && typeAt(volume.ptr) != cudaMemoryTypeDevice;
  return waits ? cudaStreamSynchronize(nullptr) : cudaSuccess;
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height) {
  return cudaMemset3D(plane(to, pitch, height), value, {width, height, 1});
}

cudaError_t cudaMemset(void *to, int value, size_t count) {
  return cudaMemset2D(to, count, value, count, 1);
}
