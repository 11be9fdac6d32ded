// Launches of the kernel that assigns.
#pragma once

#include "steps/assign.h"
#include "steps/launch.h"

namespace flatten_rt::detail {

bool can_assign();

/// The statements have the same counts, and there are no more than one launch takes. Neighbouring
/// threads take neighbouring turns of the first loop.
Launch assigning(std::span<const Assignment> statements, cudaStream_t stream);

} // namespace flatten_rt::detail
