// Copies that no single CUDA call does well, cut into pieces that overlap on their way:
//
//   host rows <-CPU-> pinned buffer <-copy engine-> device scratch <-kernel-> device rows
//
// A copy skips the buffer when the engine can read the host rows where they are, and the scratch
// when it can write the device rows.
#pragma once

#include "copy/endpoint.h"

#include <optional>

namespace flatten_rt::detail {

/// Copies between host and device, or within the device, and waits for the copy. The stream's
/// earlier work is done, and only host rows may overlap. Returns nothing, having copied nothing, if
/// it needs kernels and may not use them, or cannot have its staging.
std::optional<cudaError_t> copy_in_pieces(const Endpoint &destination, const Endpoint &source,
                                          const Loop &loop, bool in_order, bool may_use_kernels);

} // namespace flatten_rt::detail
