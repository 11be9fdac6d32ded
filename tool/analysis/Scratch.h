// Buffers that one call of a function both allocates and frees.
#pragma once

#include "analysis/Context.h"

namespace flatten::analysis {

/// Given a cudaMalloc, cudaMallocManaged or cudaFree of a local: all such calls for it, if it never
/// holds anything but what they allocate, or null. Otherwise none.
std::vector<const Node *> scratchCallsWith(const Node *call, const Context &context);

} // namespace flatten::analysis
