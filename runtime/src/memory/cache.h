// Keeps released memory for the next allocation of about its size: faulted in, still registered,
// and without the cost of giving it back.
#pragma once

#include "memory/memory.h"

namespace flatten_rt::detail {

/// Cached memory or new. Before failing, gives back all that the library holds and tries again.
cudaError_t obtain(const MemoryKind &kind, std::size_t size, Demand demand,
                   std::unique_ptr<Memory> &memory);

/// Whether `recycle` would keep this memory for reuse.
bool would_keep(Memory &memory);

/// Takes memory that nothing uses any more, on the host or on a device.
void recycle(std::unique_ptr<Memory> memory);

/// Takes memory that must not be reused, since a kernel may still be using it.
void discard(std::unique_ptr<Memory> memory);

/// Gives back what is past the caps. Whatever needs CUDA for that stays for a later call if this
/// may be a stream callback, or if it would mean waiting for the program's kernels.
void trim_cache();

/// Whether something is waiting for such a call.
bool cache_has_surplus();

} // namespace flatten_rt::detail
