// The functions of c.h and c_host.h.
#include "copy/batch.h"
#include "memory/pool.h"
#include "support/errors.h"
#include "support/sizes.h"

#include <flatten/flatten.h>

#include <algorithm>
#include <cstring>
#include <memory>

using namespace flatten_rt;
using namespace flatten_rt::detail;

static_assert(FLATTEN_ALIGNED == aligned && FLATTEN_ZEROED == zeroed &&
              FLATTEN_NEVER_PIN == never_pin);

namespace {

/// Without a destructor, so that the program's own static destructors can use it.
thread_local Batch *open_batch = nullptr;

cudaError_t allocate_row_at(void *target, Space space, std::size_t bytes) {
  void *row = nullptr;
  const cudaError_t error = allocate_row(space, bytes, row);
  std::memcpy(target, static_cast<const void *>(&row), sizeof row);
  return error;
}

} // namespace

void *flatten_host_alloc(void *table, ptrdiff_t rows, size_t row_bytes, size_t element_size,
                         unsigned options) {
  const Request request{.space = Space::host,
                        .options = options,
                        .element_size = element_size,
                        .alignment =
                            std::min(element_size & -element_size, alignof(std::max_align_t)),
                        .rank = 2,
                        .inner = 1,
                        .extents = {iterations(rows), divide_up(row_bytes, element_size)},
                        .has_table = true,
                        .table = table};
  Placement placement{};
  allocate(request, placement);
  return placement.base;
}

void *flatten_host_block(size_t bytes, unsigned options) {
  void *row = nullptr;
  flatten_host_alloc(static_cast<void *>(&row), 1, bytes, alignof(std::max_align_t), options);
  return row;
}

void flatten_host_free(const void *table, ptrdiff_t rows) {
  host_free(static_cast<void *const *>(table), rows);
}

void flatten_host_free_row(const volatile void *address) { host_free_row(address); }

void *flatten_managed_malloc(size_t bytes) {
  void *row = nullptr;
  allocate_row(Space::host, bytes, row);
  return row;
}

void *flatten_managed_calloc(size_t count, size_t size) {
  void *row = flatten_managed_malloc(times(count, size));
  return row == nullptr ? row : std::memset(row, 0, count * size);
}

char *flatten_managed_strdup(const char *text) {
  const std::size_t bytes = std::strlen(text) + 1;
  void *row = flatten_managed_malloc(bytes);
  return static_cast<char *>(row == nullptr ? row : std::memcpy(row, text, bytes));
}

cudaError_t flatten_device_alloc_row(void *target, size_t bytes) {
  return allocate_row_at(target, Space::device, bytes);
}

cudaError_t flatten_managed_alloc_row(void *target, size_t bytes) {
  return allocate_row_at(target, Space::managed, bytes);
}

cudaError_t flatten_device_free(const void *table, ptrdiff_t rows) {
  return device_free(static_cast<void *const *>(table), rows);
}

cudaError_t flatten_device_free_row(const volatile void *address) {
  return device_free_row(address);
}

void flatten_begin_batch() {
  // One that is still open was left on a failure, and its memory may be gone.
  delete std::exchange(open_batch, new (std::nothrow) Batch);
}

cudaError_t flatten_batch_copy_on(void *destination, const void *source, size_t bytes,
                                  cudaMemcpyKind kind, cudaStream_t default_stream) {
  if (open_batch == nullptr)
    return copy_now(destination, source, bytes, kind, default_stream);
  return without_exceptions(
      [&] { return open_batch->copy(destination, source, bytes, kind, default_stream); });
}

cudaError_t flatten_batch_free(const volatile void *row) {
  if (open_batch == nullptr)
    return device_free_row(row);
  return without_exceptions([&] { return open_batch->free(untyped(row)); });
}

cudaError_t flatten_end_batch() {
  const std::unique_ptr<Batch> batch(std::exchange(open_batch, nullptr));
  return batch ? without_exceptions([&] { return batch->finish(); }) : cudaSuccess;
}
