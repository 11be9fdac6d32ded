// Proven faults with pointer tables. Most vanish once the table is a view; the rest add to the
// plan.
#pragma once

#include "plan/Singles.h"

namespace flatten::plan {

constexpr const char *nowAView = "it is now a view of one block, which needs no table";

/// Whether a kernel gets the table itself.
bool reachesKernel(const Family &family);

/// Faults of a table that is in the wrong memory, or has the wrong size. Precedes planViews.
void findPlacementFaults(FamilyPlan &family, const Context &context);
/// Faults of a device table that never gets rows. Needs the plans of the host arrays.
void findMissingRows(FamilyPlan &family, const Plan &plan, const Families &families,
                     const Context &context);
/// Faults of a device table that has its rows, in a copy that is meant for all of them.
void findDeviceTableCopies(FamilyPlan &family, const Plan &plan, const Families &families,
                           const Context &context);
/// Faults of a host table or a first row that is copied as if it were all the data. Follows
/// planning.
void findFlatCopyFaults(FamilyPlan &family, const Plan &plan, const Families &families,
                        const Context &context);

/// Only the fault of the wrong size, for a list of buffers that no kernel sees.
void findUndersizedTable(FamilyPlan &family, const Context &context);
/// Lets host rows of `m * sizeof(T *)` bytes hold m elements, if a device table is to get them all.
void narrowOversizedRows(FamilyPlan &family, const Families &families, const Context &context);

/// Repairs the memory that is still used on the wrong side under the plan, or reports it. Gives the
/// families whose own repair is then in vain.
std::vector<FamilyPlan *> repairWrongSide(Plan &plan, Singles &singles, const Context &context);
void repairFlatCopiesOfPitchedMemory(Singles &singles, const Context &context);
/// The name of that fault, which the checker finds too.
constexpr const char *pitchFault = "pitch";

/// Device tables that are never filled, each with the one staging table that was meant for it.
std::vector<Families::Join> findMissingUploads(const Plan &plan, const Context &context);
/// Waits after the launches that now share memory with the host.
void awaitLaunches(Plan &plan, const Context &context);

/// The tables and the rows.
Cells memoryOf(const FamilyPlan &family, const PointsTo &pointsTo);
/// Where the program makes, names or uses those.
std::vector<Range> usesOfMemory(const FamilyPlan &family);

/// `sizeof(T *)`, or the size of a table.
bool measuresPointer(const Node *factor);
std::string quoted(const Node *expression);

} // namespace flatten::plan
