// Loops that lay the rows of a table end to end in a flat buffer, or the reverse, whatever their
// lengths.
#pragma once

#include "plan/copies/Shuttles.h"

namespace flatten::plan {

std::vector<Concatenation> concatenationsOf(const Reading &reading);

/// The same as a nest of known extents, if the vector keeps the shape that it was made with.
std::optional<Shuttle> asRectangle(const Concatenation &loop, const Reading &reading);

} // namespace flatten::plan
