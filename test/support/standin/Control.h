// What a test can ask of the stand-in beyond the CUDA API. FLATTEN_STANDIN is defined in tests
// that link it.
#pragma once

#include <cstddef>

namespace standin {

struct Counts {
  std::size_t allocations; ///< Device, managed and pinned allocations, and registrations.
  std::size_t live;        ///< Device and managed allocations that are not released yet.
  std::size_t livePinned;  ///< Pinned allocations and registrations, likewise.
  std::size_t copies;
  std::size_t launches;
  std::size_t loads; ///< Of kernels. On a GPU each waits for every kernel that is running.
  std::size_t prefetchedBytes;
};

Counts counts();

/// Changes only what the device says of itself.
void setConcurrentManagedAccess(bool supported);

/// Makes the n-th allocation or registration from now fail, counting from 1. Zero cancels.
void failAllocation(std::size_t n);

} // namespace standin
