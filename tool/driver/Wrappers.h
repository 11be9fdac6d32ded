// Compilers such as mpicxx, which add flags of their own to a command.
#pragma once

#include "frontend/Unit.h"

#include <llvm/ADT/ArrayRef.h>

namespace flatten {

/// Asks each wrapper once for its headers, which are a library's, and for its macros. A wrapper
/// that is not installed adds nothing.
void addFlagsOfWrappers(llvm::MutableArrayRef<Unit> units);

} // namespace flatten
