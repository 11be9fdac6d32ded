// Arrays whose subscripts do not start at 0: halo cells at -1, or rows and columns from 1.
#pragma once

#include "plan/Plan.h"

namespace flatten::plan {

/// Whether the block's loops start where the rows before them can simply be left unused.
bool startsNearZero(const Block &block, const Values &values);
/// What makes a block of just the rows that its nest visits answer to the nest's subscripts.
std::optional<Renumbering> renumberingOf(const Block &block, const Reading &reading,
                                         const Context &context);

/// `t = malloc(...); t += 1;` moves a table that has no entries yet, which a view need not do.
bool shiftsEmptyTable(const Node *statement, const Reading &reading, const Context &context);
/// The release in `t[i] -= 1; free(t[i]);`, after which nothing reads the entry.
const Node *releaseAfter(const Node *statement, const Reading &reading);
/// What it amounts to if the statement adds the same to each entry of one level of a block.
std::optional<Renumbering> renumberingOf(const Node *statement, const Place &entry,
                                         const Sum &elements, const FamilyPlan &plan,
                                         const Context &context);

} // namespace flatten::plan
