// `planes[i] = rows + i * n` may run before `rows` has its entries. The view that stands for it
// copies the view of the rows, so it must wait for them.
#pragma once

#include "plan/outcomes/Sharing.h"

namespace flatten::plan {

/// Moves such views behind the fill of their rows, and adds their statements to `postponed`.
MaybeBlocker postponePlanes(FamilyPlan &plan, llvm::MutableArrayRef<Fill> fills,
                            Postponed &postponed, const Context &context);

} // namespace flatten::plan
