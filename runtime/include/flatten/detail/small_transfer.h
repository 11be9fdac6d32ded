// The few bytes that each step of a time loop resets, sends or reads back. Moved by a kernel, they
// become part of the step's graph.
#pragma once

#include "copy.h"
#include "time_loop.h"

namespace flatten_rt {
namespace detail {

/// Each gives false, and does nothing, unless work is being put off and the bytes are few and lie
/// in device memory.
bool set_by_kernel(void *destination, int value, std::size_t size);
bool upload_by_kernel(void *destination, const void *source, std::size_t size);
bool download_by_kernel(void *destination, const void *source, std::size_t size,
                        cudaError_t &status);

} // namespace detail

inline namespace FLATTEN_STREAM_NAMESPACE {

inline cudaError_t step_memset(void *destination, int value, std::size_t size) {
  if (detail::set_by_kernel(destination, value, size))
    return cudaSuccess;
  const InOrder order(launches);
  return cudaMemset(destination, value, size);
}

/// For a download, or an upload from memory that no kernel writes.
inline cudaError_t step_memcpy(void *destination, const void *source, std::size_t size,
                               cudaMemcpyKind kind) {
  cudaError_t status = cudaSuccess;
  if (kind == cudaMemcpyHostToDevice
          ? detail::upload_by_kernel(destination, source, size)
          : detail::download_by_kernel(destination, source, size, status))
    return status;
  const InOrder order(launches);
  return cudaMemcpy(destination, source, size, kind);
}

} // namespace FLATTEN_STREAM_NAMESPACE
} // namespace flatten_rt
