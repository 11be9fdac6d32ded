/* The runtime for C. Each function does what its namesake in `flatten_rt` does. Link with
   -lflatten, by nvcc or a C++ compiler. */
#pragma once

#include "c_host.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* `target` is the address of a pointer. */
cudaError_t flatten_device_alloc_row(void *target, size_t bytes);
cudaError_t flatten_managed_alloc_row(void *target, size_t bytes);
cudaError_t flatten_device_free(const void *table, ptrdiff_t rows);
cudaError_t flatten_device_free_row(const volatile void *address);

void flatten_begin_batch(void);
cudaError_t flatten_batch_copy_on(void *destination, const void *source, size_t bytes,
                                  enum cudaMemcpyKind kind, cudaStream_t default_stream);
cudaError_t flatten_batch_free(const volatile void *row);
cudaError_t flatten_end_batch(void);

#ifdef __CUDART_API_PER_THREAD_DEFAULT_STREAM
#define flatten_batch_copy(destination, source, bytes, kind)                                       \
  flatten_batch_copy_on(destination, source, bytes, kind, cudaStreamPerThread)
#else
#define flatten_batch_copy(destination, source, bytes, kind)                                       \
  flatten_batch_copy_on(destination, source, bytes, kind, cudaStreamLegacy)
#endif

#ifdef __cplusplus
}
#endif
