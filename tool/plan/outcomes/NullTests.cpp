#include "plan/outcomes/NullTests.h"

#include "analysis/Levels.h"
#include "plan/outcomes/Rows.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

bool mayStayEmpty(const Operation &creation, llvm::ArrayRef<Fill> fills, const FamilyPlan &plan) {
  const auto isReshaped = [&](const Reshaping &known) {
    return known.operation.node == creation.node;
  };
  if (!creation.is(Op::MakeTable) || !creation.allocation || !creation.target.subscripts.empty() ||
      !plan.lateUploads.empty() || llvm::any_of(plan.reshapings, isReshaped))
    return false;
  return !getsRowsLater(creation, plan.reading) || llvm::any_of(fills, [&](const Fill &fill) {
    const Node *branch = fill.at;
    while (branch && !isWithin(creation.node, branch) && !branch->is(Kind::If))
      branch = branch->parent;
    return fill.target.key() == creation.target.key() && branch && !isWithin(creation.node, branch);
  });
}

} // namespace

bool getsRowsLater(const Operation &creation, const Reading &reading) {
  return llvm::any_of(reading.operations, [&](const Operation &other) {
    return (other.is(Op::MakeRow) || other.is(Op::SetEntry) || other.is(Op::CopyTable)) &&
           precedes(creation.node, other.node) &&
           other.target.whole().key() == creation.target.key();
  });
}

MaybeBlocker settleNullTests(llvm::ArrayRef<Fill> fills, FamilyPlan &plan, const Context &context) {
  const Reading &reading = plan.reading;
  const Values &values = context.values;
  for (const Node *table : reading.usage.nullTests) {
    const auto holds = [&](const Removal &removal) {
      return removal.site && removal.site->holds(table);
    };
    if (llvm::any_of(plan.removals, holds) || llvm::any_of(plan.rebindings, holds))
      continue;
    const Place place = placeOf(table, reading.rank, values);
    const Operation *creation = creationOf(place, table, reading);
    const auto isBetween = [&](const Node *node) {
      return precedes(creation->node, node) && precedes(node, table);
    };
    const auto mayChangeIt = [&](const Node *node) {
      const bool isUserCall =
          node->is(Kind::Call) && !(node->decl && node->decl->isLibrary) && !isErrorHandler(node);
      const bool mentionsIt = isTable(node) && keyOf(node) == place.key() && !nullTestOf(node);
      return isBetween(node) && !isOnErrorPath(node, nullptr) &&
             (mentionsIt || (isUserCall && !place.base->is(Kind::Ref)) ||
              (isUserCall && place.base->decl->kind == Decl::Kind::Global));
    };
    if (creation && place.subscripts.empty() &&
        enclosingLoop(table) == enclosingLoop(creation->node) &&
        !findIn(table->function->body, mayChangeIt))
      plan.settledTests.push_back(table);
    else if (llvm::any_of(reading.operations,
                          [&](const Operation &made) { return mayStayEmpty(made, fills, plan); }))
      return Blocker{Reason::NullRows, table->location};
  }
  return std::nullopt;
}

} // namespace flatten::plan
