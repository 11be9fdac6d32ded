// A *time loop* is a host loop that launches a kernel on a view. Within it the runtime puts
// launches and waits off. That is safe because each statement that the loop can come to, in any
// function, either needs nothing of the device or runs under a guard, where all is as it was.
#pragma once

#include "optimize/Job.h"

namespace flatten::optimize {

void optimizeTimeLoops(Job &job);

} // namespace flatten::optimize
