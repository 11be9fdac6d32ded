// Writes faster *variants* of a kernel after it. The kernel itself stays, for the launches that the
// runtime finds no variant to suit.
#pragma once

#include "optimize/Job.h"

namespace flatten::optimize {

bool usesView(const Decl *kernel, const analysis::Context &context);

void optimizeKernels(Job &job, const Program &original);

} // namespace flatten::optimize
