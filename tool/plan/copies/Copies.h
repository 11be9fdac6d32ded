// Turns nests of per-row copies and memsets into one call each.
#pragma once

#include "plan/Plan.h"

namespace flatten::plan {

void mergeCopies(Plan &plan, const Families &families, const Context &context);
/// Merges loops that pack rows by hand with the flat copy that they serve.
void mergePacking(Plan &plan, const Context &context);
/// Whether the program moves the rows through a flat buffer that it copies to or from the device.
bool packsByHand(const Reading &reading);

/// Decides which copies can be spelled as CUDA's own calls. Layouts must be known.
void chooseCopyCalls(Plan &plan, const Context &context);
/// Finds the flat copies that start at a host block's first row.
void findFlatCopies(FamilyPlan &family, const Plan &plan, const Context &context);
/// The place of a copy's end if it is the start of the family's first row.
std::optional<Place> firstRowAt(const Node *pointer, const FamilyPlan &family,
                                const Values &values);

} // namespace flatten::plan
