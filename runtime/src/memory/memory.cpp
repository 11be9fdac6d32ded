#include "memory/memory.h"

#include <atomic>
#include <cstdlib>
#include <utility>

namespace flatten_rt::detail {
namespace {

/// Only a block with pages of its own can be registered. A small one gets them while the rounding
/// to whole pages cannot add up to much.
constexpr std::size_t large = 256 * KiB;
constexpr std::size_t few_mappings = 256;

/// Arrays that all start on a huge page would compete for the same cache sets in every loop that
/// sweeps several of them, so each starts a different distance into its pages.
std::size_t next_stagger() {
  constexpr std::size_t step = 1 * KiB + 256;
  constexpr unsigned positions = 16;
  static std::atomic<unsigned> allocations = 0;
  return allocations++ % positions * step;
}

} // namespace

cudaError_t Memory::allocate(Demand demand) {
  void *address = nullptr;
  cudaError_t error = cudaSuccess;
  switch (kind.space) {
  case Space::device:
    error = cudaMalloc(&address, size);
    break;
  case Space::managed:
    error = cudaMallocManaged(&address, size, cudaMemAttachGlobal);
    break;
  case Space::pinned:
    error = cudaMallocHost(&address, size);
    break;
  case Space::host:
    address = allocate_on_host(demand);
    error = address != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
    break;
  }
  if (error == cudaSuccess)
    start = static_cast<char *>(address);
  return error;
}

char *Memory::allocate_on_host(Demand demand) {
  if (size < large && !(kind.pinnable && HostPages::count() < few_mappings))
    return static_cast<char *>(std::malloc(size));
  const std::size_t stagger = size < large ? 0 : next_stagger();
  pages = HostPages::map(plus(size, stagger), demand);
  if (!pages)
    return nullptr;
  is_zero = true;
  return pages->data() + stagger;
}

cudaError_t Memory::free() {
  stop_prefaulting();
  void *address = std::exchange(start, nullptr);
  return kind.space == Space::pinned ? cudaFreeHost(address) : cudaFree(address);
}

void Memory::stop_prefaulting() {
  migration.prefaulter.stop();
  if (pages)
    pages->stop_prefaulting();
}

std::optional<Context> Memory::holder() const {
  if (kind.space != Space::host)
    return kind.context;
  return pages ? pages->registration() : std::nullopt;
}

Memory::~Memory() {
  if (start == nullptr || pages || is_lost())
    return;
  if (kind.space == Space::host)
    std::free(start);
  else
    quietly(kind.context, [this] { return free(); });
}

} // namespace flatten_rt::detail
