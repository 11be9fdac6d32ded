#include "analysis/Lanes.h"

namespace flatten::analysis {

bool Lanes::follows(const Node *expression) {
  const Node *node = withoutCasts(expression);
  const auto anyChild = [&] {
    return llvm::any_of(node->children, [&](const Node *child) { return follows(child); });
  };
  if (node->is(Kind::Builtin))
    return node->op == axis;
  if (node->is(Operator::Remainder))
    return follows(node->lhs());
  if (node->is(Kind::Binary))
    return node->isAny(Operator::Add, Operator::Subtract, Operator::BitAnd) && anyChild();
  if (node->is(Kind::Conditional))
    return follows(node->thenBranch()) || follows(node->elseBranch());
  if (node->is(Kind::Call) && (!node->decl || node->decl->isLibrary))
    return isPure(node) && anyChild();
  if (!node->isAny(Kind::Ref, Kind::Call, Kind::Member))
    return node->is(Kind::Unary) && !node->is(Operator::Dereference) && anyChild();
  if (const auto [entry, isNew] = known.try_emplace(node->decl, false); !isNew)
    return entry->second;
  const bool result =
      llvm::any_of(values.of(node->decl).values, [&](const Node *value) { return follows(value); });
  return known[node->decl] = result;
}

} // namespace flatten::analysis
