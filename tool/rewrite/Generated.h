// Turns a rewrite into generated source, for -O.
#pragma once

#include "rewrite/Rewrite.h"

namespace flatten {

/// Adds the steps of `optimize/` that still compile, with their remarks.
RewriteResult generated(RewriteResult result, const Program &program, const RewriteOptions &options,
                        const Verifier &verify, const Reparser &reparse);

} // namespace flatten
