// Whether a constant that is written in one place can be written in another.
#pragma once

#include "facts/Program.h"

namespace flatten::analysis {

/// An identifier or a keyword.
bool isName(const Range &token);

/// Whether the text of the constant expression has the same value, in every build, where the
/// function's definition starts.
bool meansTheSameAt(const Decl *function, const Node *constant, const Program &program);

} // namespace flatten::analysis
