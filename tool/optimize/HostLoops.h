// Spells a host loop's stores for the runtime.
#pragma once

#include "analysis/ElementLoops.h"

namespace flatten::optimize {

/// A condition that is true if the device has taken the stores over.
std::string offerToDevice(llvm::ArrayRef<analysis::ElementStore> stores);

} // namespace flatten::optimize
