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

/// Whether the variable may hold such a status when the branch tests it.
bool mayHoldOtherStatus(const Decl *variable, const Node *branch) {
  const auto setsIt = [&](const Node *node) {
    return node->is(Kind::Declare) ? node->decl == variable
                                   : node->is(Operator::Store) && namedBy(node->lhs()) == variable;
  };
  const auto setsOther = [&](const Node *node) { return setsIt(node) && givesOtherStatus(node); };
  if (findIn(branch->condition(), setsIt))
    return false;
  for (const Node *statement : llvm::reverse(statementsBefore(branch))) {
    if (findIn(statement, setsOther))
      return true;
    if (setsIt(statement) || (statement->is(Kind::Group) && findIn(statement, setsIt)))
      return false;
  }
  if (variable->kind == Decl::Kind::Parameter)
    return llvm::any_of(variable->function->uses, [&](const Node *call) {
      const Node *argument = argumentFor(call, variable);
      return argument && argument->constant.value_or(0) != 0;
    });
  // Any function may have set a global or a member.
  return (branch->function && findIn(branch->function->body, setsOther)) ||
         llvm::any_of(variable->uses, [&](const Node *use) { return setsOther(use->parent); });
}

bool isFailedStatus(const Node *status, const Node *branch) {
  const Decl *variable = namedBy(withoutCasts(status));
  return !status->constant && isStatusType(withoutCasts(status)->type) &&
         !givesOtherStatus(status) && !(variable && mayHoldOtherStatus(variable, branch)) &&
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
      // Any of the program's functions may reach a member or an element.
      if (node->is(Kind::Call))
        return libraryName(node).empty() && !(pointer->is(Kind::Ref) && pointer->decl->function);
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
