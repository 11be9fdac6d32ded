// How many registers a kernel's own code can fill, as far as its source shows.
#pragma once

#include "facts/Program.h"

namespace flatten::analysis {

enum class Pressure : std::uint8_t {
  /// Straight code with a few values. It fits the widest block however it is scheduled.
  Slight,
  /// All its values fit the widest block. The compiler may take more registers to overlap the turns
  /// of a loop, but can do without them.
  Light,
  /// Only the compiler can tell.
  Unknown,
};
Pressure pressureOf(const Decl *kernel);

} // namespace flatten::analysis
