// Which variant of a kernel a launch gets, and in what shape.
#pragma once

#include "steps/launch.h"

namespace flatten_rt::detail {

/// The launch itself, unless a variant does the same. One that CUDA would refuse is left for that.
Launch choose_variant(const Configuration &configuration, std::span<const Argument> arguments);

} // namespace flatten_rt::detail
