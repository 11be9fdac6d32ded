// Tables that the program lays over one block of its own: `t[i] = block + i * width`.
#pragma once

#include "plan/Plan.h"

namespace flatten::plan {

/// The view that a SetEntry and its loops, or the launches of its kernel, amount to. Adds to the
/// plan what else must go with it. Empty if the entries are not evenly spaced.
std::vector<Rebinding> adoptionsOf(const Operation &store, FamilyPlan &plan,
                                   const Context &context);

/// A store into an upper table by a kernel that also points the rows, which is all that a view
/// needs.
bool onlyLinksPlanes(const Operation &store, const Reading &reading, const Context &context);

} // namespace flatten::plan
