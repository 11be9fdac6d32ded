// A buffer that each step of a time loop allocates and frees.
#pragma once

#include "allocation.h"

#include <cuda_runtime_api.h>

namespace flatten_rt {
namespace detail {
cudaError_t allocate_scratch(void **buffer, std::size_t size, Space space);
} // namespace detail

/// cudaMalloc, unless a TimeLoop has kept such a buffer.
template <class T> cudaError_t scratch_malloc(T **buffer, std::size_t size) {
  return detail::allocate_scratch(static_cast<void **>(detail::untyped(buffer)), size,
                                  detail::Space::device);
}

/// The same for cudaMallocManaged.
template <class T> cudaError_t scratch_malloc_managed(T **buffer, std::size_t size) {
  return detail::allocate_scratch(static_cast<void **>(detail::untyped(buffer)), size,
                                  detail::Space::managed);
}

/// cudaFree of what one of those gave this thread. A TimeLoop keeps the buffer, and puts off the
/// wait.
cudaError_t scratch_free(void *buffer);

} // namespace flatten_rt
