// Inside the library errors are values; exceptions come only from the standard library.
#pragma once

#include <cuda_runtime_api.h>

#include <new>

#define RETURN_IF_FAILED(call)                                                                     \
  do {                                                                                             \
    if (const cudaError_t failure = (call); failure != cudaSuccess)                                \
      return failure;                                                                              \
  } while (false)

namespace flatten_rt::detail {

/// Reports a lack of host memory as the CUDA call that is being replaced would.
template <class Action> cudaError_t without_exceptions(const Action &action) {
  try {
    return action();
  } catch (const std::bad_alloc &) {
    return cudaErrorMemoryAllocation;
  }
}

/// Fails as the first call of a loop over impossible rows would, cudaGetLastError included.
inline cudaError_t refuse_rows(cudaStream_t stream) {
  return cudaMemsetAsync(nullptr, 0, 1, stream);
}

inline cudaError_t first_error(cudaError_t earlier, cudaError_t later) {
  return earlier != cudaSuccess ? earlier : later;
}

} // namespace flatten_rt::detail
