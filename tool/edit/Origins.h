// How the subscripts at which an array starts are written.
#pragma once

#include "edit/Spelling.h"

namespace flatten::edit {

/// With its numbers added up.
Code spell(const analysis::Sum &sum);
/// `pointer + elements`, to stand as a whole argument or value.
Code movedBy(const Node *pointer, const analysis::Sum &elements);
/// `starting_at(view, ...)`, or the view itself if it starts at 0.
Code startingAt(const Code &view, const plan::Origin &origin);
/// One assignment for all that renumbers an array on one side of a loop.
void draftRenumberings(Draft &draft, const plan::FamilyPlan &family);

} // namespace flatten::edit
