// Chooses the axes that a variant's threads run along. Any choice is right; this one should be
// fast.
#pragma once

#include "analysis/Context.h"

namespace flatten::optimize {

struct Mapping {
  int lanes = 0; ///< The axis (0 is x) along which the kernel's elements are neighbours.
  int rows = 1;
  bool hasRows = true; ///< False if the kernel uses one axis.
};

/// Empty unless the kernel has a block for each point, or uses two or three axes and each only as a
/// coordinate in the whole grid.
std::optional<Mapping> chooseMapping(const Decl *kernel, const analysis::Context &context);

bool hasLongLoop(const Decl *kernel, const analysis::Context &context);

/// Whether a thread has so little to do that it should do several points.
bool isLight(const Decl *kernel, bool knowsStrides, const analysis::Context &context);

} // namespace flatten::optimize
