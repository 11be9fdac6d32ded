#include "steps/scratch.h"

#include "steps/backlog.h"
#include "support/errors.h"
#include "support/sizes.h"

#include <algorithm>

namespace flatten_rt {
namespace detail {
namespace {

constexpr std::size_t most_buffers = 8;
constexpr std::size_t largest_buffer = 8 * MiB;

cudaError_t allocate_anew(void **buffer, std::size_t size, Space space) {
  return space == Space::managed ? cudaMallocManaged(buffer, size) : cudaMalloc(buffer, size);
}

} // namespace

cudaError_t Scratch::allocate(void **buffer, std::size_t size, Space space) {
  const auto found = std::ranges::find_if(
      idle, [&](const Buffer &kept) { return kept.size == size && kept.space == space; });
  if (found == idle.end()) {
    RETURN_IF_FAILED(allocate_anew(buffer, size, space));
  } else {
    *buffer = found->start;
    idle.erase(found);
  }
  lent.insert_or_assign(*buffer, Buffer{*buffer, size, space});
  return cudaSuccess;
}

bool Scratch::keep(void *buffer) {
  const auto entry = lent.extract(buffer);
  if (!entry || buffer == nullptr || entry.mapped().size > largest_buffer ||
      idle.size() == most_buffers)
    return false;
  idle.push_back(entry.mapped());
  return true;
}

Scratch::~Scratch() {
  for (const Buffer &buffer : idle)
    cudaFree(buffer.start);
}

cudaError_t allocate_scratch(void **buffer, std::size_t size, Space space) {
  Backlog *const backlog = Backlog::current();
  return backlog != nullptr ? backlog->scratch.allocate(buffer, size, space)
                            : allocate_anew(buffer, size, space);
}

} // namespace detail

cudaError_t scratch_free(void *buffer) {
  detail::Backlog *const backlog = detail::Backlog::current();
  if (backlog != nullptr && backlog->scratch.keep(buffer))
    return later(cudaDeviceSynchronize)();
  const InOrder order(waits);
  return cudaFree(buffer);
}

} // namespace flatten_rt
