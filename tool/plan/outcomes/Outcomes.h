// The attempts at each outcome. Each fills in the plan or names the use that stands in its way.
#pragma once

#include "plan/Plan.h"

namespace flatten::plan {

/// Every table of the family becomes a view.
MaybeBlocker planViews(FamilyPlan &plan, const Context &context);
/// All that is known to stand in the way of that, if a use does.
std::vector<Blocker> blockersOfViews(const FamilyPlan &family, const Context &context);
/// The tables stay, and the rows move into one allocation.
MaybeBlocker planBlocks(FamilyPlan &plan, const Families &families, const Context &context);

/// Keeps the waits for the device that deleted calls implied, where a program could tell.
void keepImpliedWaits(Plan &plan, const Context &context);

/// Lets a staging table and the table that it is copied to share one variable.
void mergeStagingTables(FamilyPlan &plan, const Context &context);

/// Finds what the staging vectors were made with, since a view does not know its length.
void findLengths(FamilyPlan &plan, const Context &context);

} // namespace flatten::plan
