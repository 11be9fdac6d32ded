// Without table loads in its way, nvcc keeps more values in registers. A block of threads that
// fitted a multiprocessor before may then fail to launch, so some kernels are given a bound.
#pragma once

#include "plan/Plan.h"

namespace flatten::plan {

/// How many threads one multiprocessor holds if each takes so many registers.
unsigned threadsFitting(unsigned registers);
/// The most registers with which it holds so many threads.
unsigned registersFitting(unsigned threads);

/// The -maxrregcount with which a file is compiled, if any.
using RegisterCap = llvm::function_ref<std::optional<unsigned>(const SourceFile *)>;

/// The changed kernels that get a bound, or about which the compiler must be asked.
std::vector<KernelBound> planBounds(const Plan &plan, RegisterCap capOf, const Context &context);

} // namespace flatten::plan
