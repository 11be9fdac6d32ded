// The outcome of a rewrite, for programs and for people.
#pragma once

#include "rewrite/Rewrite.h"

namespace flatten {

/// The JSON of --report.
std::string reportOf(const RewriteResult &result);

/// The last line on stderr. `verb` says what became of the new texts: "changed", "would change".
std::string summaryOf(const RewriteResult &result, std::string_view verb);

} // namespace flatten
