// What the user is told about a plan.
#pragma once

#include "plan/Plan.h"
#include "rewrite/Rewrite.h"

namespace flatten {

/// A warning for each fault. With `isApplied`, each says what was done about it.
std::vector<Diagnostic> faultsOf(const plan::Plan &plan, bool isApplied);
/// Adds a report entry and a remark for each array.
void summarize(const plan::Plan &plan, RewriteResult &result);

} // namespace flatten
