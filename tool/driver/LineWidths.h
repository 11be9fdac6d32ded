// Breaks the lines that a rewrite has made too wide.
#pragma once

#include "facts/Source.h"

namespace flatten {

/// The limit is that of the file's .clang-format, or else the larger of 100 columns and its widest
/// code. Only line breaks and the indentation after them change, and only in new statements.
std::string withinWidthOf(const SourceFile &original, const std::string &rewritten);

} // namespace flatten
