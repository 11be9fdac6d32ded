// What the tool can do for speed because it sees every allocation, copy and launch.
#pragma once

#include "analysis/Origins.h"
#include "plan/Plan.h"

namespace flatten::plan {

/// Stores innermost the dimension that neighbouring threads walk, where that is possible and pays.
/// Copies must be merged and aliases proven.
void chooseLayout(FamilyPlan &family, const Plan &plan, const Context &context);

/// Finds the kernel parameters that share memory with nothing else in their kernel.
void proveUnaliased(Plan &plan, const Families &families, const Context &context);
/// Tells which of the family's arrays are different allocations, once it is rewritten.
Origins originsOf(const FamilyPlan &family, const Context &context);

void planMigrations(FamilyPlan &family, Plan &plan, const Context &context);

/// Empty unless every nested host loop over the family's elements can work on a copy.
std::optional<std::vector<HostSweep>> findHostSweeps(const FamilyPlan &family,
                                                     const Context &context);

/// Empty unless each block is fresh, exactly as large as its array, and otherwise only copied from
/// its start and freed.
std::optional<BlockUses> exclusiveBlockUses(const FamilyPlan &family, const Context &context);

/// Bounds on the bytes of the family's arrays.
std::optional<Bounds> arrayBytes(const FamilyPlan &family, const Values &values);

} // namespace flatten::plan
