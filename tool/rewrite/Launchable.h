// A plan whose kernels launch wherever the originals did, and spill no more.
#pragma once

#include "rewrite/Attempt.h"
#include "rewrite/Rewrite.h"

namespace flatten {

/// The writable attempt with bounds on its kernels. Where the source leaves doubt, the compiler is
/// asked; the families of a kernel that no bound suits, or that it cannot tell about, are lowered.
Attempt launchable(plan::Planner &planner, const RewriteOptions &options, Attempt attempt);

/// A remark for each bound that is written.
std::vector<Diagnostic> remarksOnBounds(const plan::Plan &plan);

} // namespace flatten
