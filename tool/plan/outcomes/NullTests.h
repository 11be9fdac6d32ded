// A table was not null from its own allocation on; a view is null until it has rows.
#pragma once

#include "plan/outcomes/Sharing.h"

namespace flatten::plan {

/// Whether the function that makes the table also stores in it.
bool getsRowsLater(const Operation &creation, const Reading &reading, const Context &context);
/// Lists the tests whose answer is known, and refuses those whose answer could change.
MaybeBlocker settleNullTests(llvm::ArrayRef<Fill> fills, FamilyPlan &plan, const Context &context);

} // namespace flatten::plan
