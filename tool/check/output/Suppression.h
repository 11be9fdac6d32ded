// Comments that silence a warning, in the forms that clang-tidy reads.
#pragma once

#include "facts/Diagnostic.h"

namespace flatten {

bool isSuppressed(const Diagnostic &diagnostic);
void removeSuppressed(std::vector<Diagnostic> &diagnostics);

} // namespace flatten
