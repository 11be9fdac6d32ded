// For rows that the program goes on making, copying and freeing one by one.
#pragma once

#include "../c.h"
#include "copy.h"

namespace flatten_rt {

/// In place of cudaMalloc, and as aligned. Small rows follow one another in shared blocks, so only
/// the runtime can release them.
template <class T> cudaError_t device_alloc_row(T **target, std::size_t bytes) {
  return flatten_device_alloc_row(detail::untyped(target), bytes);
}

/// The same in place of cudaMallocManaged.
template <class T> cudaError_t managed_alloc_row(T **target, std::size_t bytes) {
  return flatten_managed_alloc_row(detail::untyped(target), bytes);
}

/// As their namesakes, but in managed memory, which host_free_row releases.
inline void *managed_malloc(std::size_t bytes) { return flatten_managed_malloc(bytes); }
inline void *managed_calloc(std::size_t count, std::size_t size) {
  return flatten_managed_calloc(count, size);
}
inline char *managed_strdup(const char *text) { return flatten_managed_strdup(text); }

/// Until `end_batch`, this thread's `batch_copy` and `batch_free` may be put off, so that
/// neighbouring rows travel together. Outside a batch they act at once.
inline void begin_batch() { flatten_begin_batch(); }

inline namespace FLATTEN_STREAM_NAMESPACE {
/// A cudaMemcpy whose destination may be written as late as `end_batch`. An upload has read its
/// source when it returns. The first copy waits for the device as cudaMemcpy does.
inline cudaError_t batch_copy(void *destination, const void *source, std::size_t bytes,
                              cudaMemcpyKind kind) {
  return flatten_batch_copy_on(destination, source, bytes, kind, FLATTEN_DEFAULT_STREAM);
}
} // namespace FLATTEN_STREAM_NAMESPACE

/// A `device_free_row` that follows the batch's copies. The first one waits for the device.
inline cudaError_t batch_free(const volatile void *row) { return flatten_batch_free(row); }

/// Completes what was put off, and gives the first error of that.
inline cudaError_t end_batch() { return flatten_end_batch(); }

/// A copy of a host table in device memory, for the launch in whose arguments it stands.
template <class Entry> class Uploaded {
public:
  Uploaded(const Entry *table, std::size_t count) {
    if (cudaMalloc(&entries, count * sizeof(Entry)) == cudaSuccess)
      cudaMemcpy(entries, table, count * sizeof(Entry), cudaMemcpyHostToDevice);
  }
  Uploaded(Uploaded &&other) noexcept : entries(other.entries) { other.entries = nullptr; }
  ~Uploaded() {
    cudaDeviceSynchronize();
    cudaFree(entries);
  }
  Entry *get() const { return static_cast<Entry *>(entries); }

private:
  void *entries = nullptr;
};
template <class Entry> Uploaded<Entry> uploaded(const Entry *table, std::size_t count) {
  return {table, count};
}

} // namespace flatten_rt
