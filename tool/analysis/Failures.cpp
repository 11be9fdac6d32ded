#include "analysis/Failures.h"

#include "analysis/MemoryCalls.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::analysis {
namespace {

llvm::ArrayRef<const Node *> statementsBefore(const Node *branch) {
  if (!branch->parent->is(Kind::Block))
    return {};
  return llvm::ArrayRef(branch->parent->children).take_front(indexInParent(branch));
}

/// `cudaStreamQuery(s)` is only not ready, and `return cudaErrorInvalidValue;` in the user's own
/// function may mean anything.
bool givesOtherStatus(const Node *region, unsigned callsLeft = 4) {
  return findIn(region, [&](const Node *node) {
    if (node->is(Kind::Literal) && node->constant != 0 && isStatusType(node->type))
      return !node->parent->is(Kind::Binary) && !isOnErrorPath(node, region);
    if (!node->is(Kind::Call) || !isStatusType(node->type))
      return false;
    if (!node->decl || !node->decl->body)
      return !node->decl || !node->decl->isLibrary || hasRole(node, Role::TellsProgress);
    return callsLeft == 0 || givesOtherStatus(node->decl->body, callsLeft - 1);
  });
}

bool isFailedStatus(const Node *status, const Node *branch) {
  return !status->constant && isStatusType(withoutCasts(status)->type) &&
         !givesOtherStatus(status) &&
         llvm::none_of(statementsBefore(branch).take_back(), [](const Node *earlier) {
           return !earlier->is(Kind::If) && givesOtherStatus(earlier);
         });
}

/// Whether the pointer was set by malloc in the branch's own condition, or just before it.
bool isJustAllocated(const Node *pointer, const Node *branch) {
  constexpr std::size_t nearby = 16;
  if (!pointer->type || pointer->type->kind != Type::Kind::Pointer)
    return false;
  const auto allocates = [](const Node *value) {
    return value && asAllocation(withoutCasts(value)).has_value();
  };
  if (pointer->is(Kind::Assign))
    return allocates(pointer->rhs());
  for (const Node *statement : llvm::reverse(statementsBefore(branch).take_back(nearby))) {
    if (statement->is(Operator::Store) && keyOf(statement->lhs()) == keyOf(pointer))
      return allocates(statement->rhs());
    if (statement->is(Kind::Group))
      for (const Node *declaration : statement->children)
        if (pointer->is(Kind::Ref) && declaration->decl == pointer->decl)
          return allocates(declaration->value());
    const auto changesIt = [&](const Node *node) {
      return node->decl && node->decl == namedBy(pointer) && accessOf(node) != Access::Read;
    };
    if (findIn(statement, changesIt))
      return false;
  }
  return false;
}

bool isFailureTest(const Node *test, const Node *branch) {
  if (test->is(Operator::Or))
    return isFailureTest(test->lhs(), branch) && isFailureTest(test->rhs(), branch);
  if (test->is(Operator::Not))
    return isJustAllocated(test->operand(), branch);
  if (!test->isAny(Operator::Equal, Operator::NotEqual))
    return isFailedStatus(test, branch);
  const auto isZero = [](const Node *node) {
    return node->constant == 0 || withoutCasts(node)->is(Kind::Null);
  };
  if (!isZero(test->lhs()) && !isZero(test->rhs()))
    return false;
  const Node *tested = isZero(test->lhs()) ? test->rhs() : test->lhs();
  return test->is(Operator::Equal) ? isJustAllocated(tested, branch)
                                   : isFailedStatus(tested, branch);
}

} // namespace

bool isFailureBranch(const Node *node) {
  const Node *branch = node->parent;
  return branch && branch->is(Kind::If) && branch->thenBranch() == node &&
         isFailureTest(branch->condition(), branch);
}

bool isOnErrorPath(const Node *node, const Node *within) {
  for (; node && node != within; node = node->parent)
    if (isFailureBranch(node))
      return true;
  return false;
}

} // namespace flatten::analysis
