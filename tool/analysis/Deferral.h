// Whether a loop's blocking copies and its releases can take effect as late as the loop's end.
#pragma once

#include "analysis/Residence.h"

namespace flatten::analysis {

struct Deferrable {
  /// An upload, a download or a cudaFree that is to be put off. An upload still reads its source
  /// at once, and the first of each kind still waits for the device.
  llvm::function_ref<bool(const Node *)> isPutOff;
  /// A node that will no longer stand in the loop.
  llvm::function_ref<bool(const Node *)> isGone;
};

/// The calls that the loop and its callees put off. Empty if anything could tell.
std::vector<const Node *> callsToDefer(const Node *loop, const Deferrable &calls,
                                       const Residence &residence, const Context &context);

/// The nearest loop around the node, or else those around the calls that lead to it.
std::vector<const Node *> nearestLoops(const Node *node, const Context &context);

} // namespace flatten::analysis
