// The way from one of Clang's syntax trees to facts.
#pragma once

#include "frontend/Compile.h"
#include "frontend/lower/Linker.h"

namespace flatten {

/// Adds all that the user wrote in the unit to the program.
UnitSummary lower(const ParsedUnit &unit, Linker &linker);

/// The same for a unit that tests `__CUDA_ARCH__`. If the device's pass did not compile it is null,
/// and what the unit's device functions do is then not known.
UnitSummary lowerBothPasses(const ParsedUnit &host, const ParsedUnit *device, Linker &linker);

} // namespace flatten
