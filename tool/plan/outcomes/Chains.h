// Tables whose entries are derived from each other, as in `t[i] = t[i - 1] + width`.
//
// A correct program reads only entries that it has set. So if each store keeps the entries evenly
// spaced, given that those it reads are, the table is a view, however its loops are written.
#pragma once

#include "plan/Plan.h"

namespace flatten::plan {

struct Chain {
  Rebinding view;
  std::vector<const Operation *> links; ///< The stores that go, but for the view's own.
  std::vector<const Node *> kept;       ///< Those that now set the view's `data`.
  std::vector<DataMention> dataMentions;
};

/// The chain of all the stores that the function of this one makes into its table.
std::optional<Chain> chainOf(const Operation &store, const Reading &reading,
                             const Context &context);

} // namespace flatten::plan
