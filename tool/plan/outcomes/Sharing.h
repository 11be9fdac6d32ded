// A table was shared by all who held its address; a view is a value. Giving a variable its rows is
// therefore right only while no other variable holds the same table, and only if no old row stays.
#pragma once

#include "plan/Plan.h"

namespace flatten::plan {

/// A moment at which a table gets its rows.
struct Fill {
  Place target;
  const Node *at = nullptr;
  std::optional<Size> rows;    ///< If they are counted from 0.
  const Node *count = nullptr; ///< What that is computed from.
  bool emptiesAll = false;
};

Fill fillBy(const Block &block, const Values &values);

/// What can have happened to a table between its creation and a fill.
struct History {
  const Node *copy = nullptr; ///< Where another variable gets the table.
  bool mayHaveRows = false;
  bool keepsOldRows = false; ///< Some may lie beyond those that the fill replaces.
  /// The parameters through which the fill reaches a caller's table.
  std::vector<const Decl *> parameters;
};

/// Statements that copy a table, each with the fill that it now waits for.
using Postponed = llvm::DenseMap<const Node *, const Node *>;

/// One for each fill.
std::vector<History> historiesOf(llvm::ArrayRef<Fill> fills, const Reading &reading,
                                 const Context &context, const Postponed &postponed = Postponed());

} // namespace flatten::plan
