#include "copy/batch.h"

#include "memory/pool.h"
#include "support/context.h"
#include "support/errors.h"
#include "support/sizes.h"

#include <flatten/detail/device.h>

#include <algorithm>
#include <cstring>

namespace flatten_rt::detail {
namespace {

/// Beyond this, staging a row costs more than a call of its own.
constexpr std::size_t largest_row = 64 * KiB;
/// A download takes along what lies between two rows, up to this much.
constexpr std::size_t widest_gap = 1 * KiB;
constexpr std::size_t heaviest_batch = 4 * MiB;

} // namespace

cudaError_t copy_now(void *destination, const void *source, std::size_t bytes, cudaMemcpyKind kind,
                     cudaStream_t stream) {
  if (stream == cudaStreamLegacy || bytes == 0)
    return cudaMemcpy(destination, source, bytes, kind);
  RETURN_IF_FAILED(cudaMemcpyAsync(destination, source, bytes, kind, stream));
  return cudaStreamSynchronize(stream);
}

cudaError_t Batch::copy(void *destination, const void *source, std::size_t bytes,
                        cudaMemcpyKind wanted, cudaStream_t default_stream) {
  if (bytes == 0)
    return cudaSuccess;
  const bool crosses_link = wanted == cudaMemcpyHostToDevice || wanted == cudaMemcpyDeviceToHost;
  // The first of its kind waits for earlier work. Null is for CUDA to refuse.
  if (wanted != kind || default_stream != stream || !crosses_link || bytes > largest_row ||
      destination == nullptr || source == nullptr) {
    RETURN_IF_FAILED(flush());
    kind = wanted;
    stream = default_stream;
    return copy_now(destination, source, bytes, kind, stream);
  }
  if (kind == cudaMemcpyHostToDevice) {
    const auto *first = static_cast<const char *>(source);
    staging.insert(staging.end(), first, first + bytes);
    rows.push_back({static_cast<char *>(destination), bytes, nullptr, staging.size() - bytes});
  } else {
    rows.push_back(
        {static_cast<char *>(untyped(source)), bytes, static_cast<char *>(destination), 0});
  }
  weight += bytes + widest_gap;
  return weight < heaviest_batch ? cudaSuccess : flush();
}

cudaError_t Batch::free(void *row) {
  if (row == nullptr)
    return cudaSuccess;
  if (std::exchange(has_freed, true)) {
    doomed.push_back(row);
    return cudaSuccess;
  }
  const cudaError_t error = flush();
  return first_error(error, device_free_row(row));
}

cudaError_t Batch::finish() {
  const cudaError_t error = flush();
  return first_error(error, device_free(doomed.data(), doomed.size()));
}

/// By their addresses, unless one upload overwrites another.
std::vector<Batch::Row *> Batch::in_order_of_travel() {
  std::vector<Row *> ordered;
  ordered.reserve(rows.size());
  for (Row &row : rows)
    ordered.push_back(&row);
  std::ranges::sort(ordered, {}, [](const Row *row) { return number(row->on_device); });
  const auto overlap = [](const Row *first, const Row *second) {
    return number(first->on_device) + first->bytes > number(second->on_device);
  };
  if (kind == cudaMemcpyHostToDevice &&
      std::ranges::adjacent_find(ordered, overlap) != ordered.end())
    std::ranges::sort(ordered);
  return ordered;
}

Batch::Run Batch::first_run(std::span<Row *> ordered) const {
  // No call can span two allocations, even if they touch.
  std::uintptr_t limit = 0;
  std::size_t count = 1;
  for (; count < ordered.size(); ++count) {
    const char *end = ordered[count - 1]->on_device + ordered[count - 1]->bytes;
    const Row &next = *ordered[count];
    const std::size_t gap = number(next.on_device) - number(end);
    if (gap > widest_gap ||
        (gap != 0 && kind == cudaMemcpyHostToDevice && !is_padding(end, next.on_device)))
      break;
    if (count == 1)
      limit = end_of_allocation(ordered.front()->on_device);
    if (number(next.on_device) + next.bytes > limit)
      break;
  }
  return ordered.first(count);
}

cudaError_t Batch::upload(Run run) {
  char *start = run.front()->on_device;
  image.resize(run.back()->on_device + run.back()->bytes - start);
  for (const Row *row : run)
    std::memcpy(&image[row->on_device - start], &staging[row->staged], row->bytes);
  return copy_now(start, image.data(), image.size(), kind, stream);
}

cudaError_t Batch::download(Run run) {
  const char *start = run.front()->on_device;
  const std::size_t offset = staging.size();
  staging.resize(offset + (run.back()->on_device + run.back()->bytes - start));
  for (Row *row : run)
    row->staged = offset + (row->on_device - start);
  return copy_now(&staging[offset], start, staging.size() - offset, kind, stream);
}

cudaError_t Batch::flush() {
  if (rows.empty())
    return cudaSuccess;
  const bool uploads = kind == cudaMemcpyHostToDevice;
  std::vector<Row *> ordered = in_order_of_travel();
  cudaError_t error = cudaSuccess;
  for (std::span<Row *> rest = ordered; !rest.empty() && error == cudaSuccess;) {
    const Run run = first_run(rest);
    error = uploads ? upload(run) : download(run);
    rest = rest.subspan(run.size());
  }
  // An upload may return before it arrives, which for all but the last row no stream could see.
  if (uploads && error == cudaSuccess)
    error = cudaStreamSynchronize(stream);
  if (!uploads && error == cudaSuccess)
    for (const Row &row : rows)
      std::memcpy(row.destination, &staging[row.staged], row.bytes);
  rows.clear();
  staging.clear();
  weight = 0;
  return error;
}

} // namespace flatten_rt::detail
