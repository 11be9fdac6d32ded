#include "check/questions/Roles.h"

#include "check/solver/Reasoning.h"
#include "facts/Tokens.h"
#include "facts/Tree.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace flatten::checker {
namespace {

constexpr unsigned mostCallers = 3;
constexpr unsigned deepestStep = 6;

bool divides(const Origin &origin) { return origin.isOperator("/") || origin.isOperator(">>"); }

bool isPlainNumber(const Node *node) {
  return node->is(Kind::Literal) && node->range && llvm::isDigit(node->range.text().front());
}

/// The name of a variable, a field or a constant, and those of what is passed for a parameter.
void addNames(const Node *node, llvm::StringSet<> &names, unsigned callersLeft = mostCallers) {
  node = withoutCasts(node);
  if (node->is(Kind::Literal) && node->range && !isPlainNumber(node))
    names.insert(node->range.text());
  if (!node->isAny(Kind::Ref, Kind::Member, Kind::Declare))
    return;
  const Decl *variable = node->decl;
  if (!names.insert(variable->name).second || variable->kind != Decl::Kind::Parameter ||
      callersLeft == 0)
    return;
  for (const Node *call : variable->function->uses)
    if (call->isAny(Kind::Call, Kind::Launch, Kind::Construct))
      if (const Node *argument = argumentFor(call, variable))
        addNames(argument, names, callersLeft - 1);
}

/// The names of all that went into a value. `(n - length) / hop` does not make a size of `hop`.
void addSources(const Value &value, llvm::StringSet<> &names) {
  llvm::DenseSet<const Origin *> divisors;
  forEachOrigin(value, [&](const Origin &origin) {
    if (divisors.contains(&origin))
      return false;
    addNames(origin.node, names);
    if (divides(origin)) {
      divisors.insert(origin.right.origin);
      addNames(origin.node->lhs(), names);
    } else if (!origin.node->is(Kind::Launch)) {
      for (const Node *operand : origin.node->children)
        addNames(operand, names);
    }
    return true;
  });
}

/// The names that stand for the size of something: of an array, the launch, a guard's limit, or
/// the rows that the kernel writes.
llvm::StringSet<> namesOfSizes(const Launch &launch, const Access &access) {
  llvm::StringSet<> names;
  const auto addAllIn = [&](const Node *root) {
    walk(root, [&](const Node *node) { addNames(node, names); });
  };
  for (const Value &size : llvm::concat<const Value>(launch.grid, launch.block))
    addSources(size, names);
  if (launch.node->is(Kind::Launch))
    addAllIn(launch.node->block());
  for (const Subscript &subscript : access.subscripts)
    if (const Decl *array = subscript.node->base()->decl)
      for (const Declarator &written : array->declarators)
        if (written.declarator)
          for (const Range token : tokensIn(written.declarator))
            names.insert(token.text());
  for (const Access &other : launch.run->accesses) {
    addSources(other.target.object->size, names);
    if (other.kind == Access::Kind::Write && other.target.object != access.target.object)
      addSources(other.address, names);
    for (const Guard &guard : other.guards)
      walk(guard.node, [&](const Node *test) {
        if (test->isAny(Operator::Less, Operator::LessOrEqual, Operator::Greater,
                        Operator::GreaterOrEqual))
          addAllIn(test->rhs());
      });
  }
  return names;
}

bool isChosen(const Node *node, Value value, const llvm::StringSet<> &sizes,
              unsigned depthLeft = deepestStep) {
  llvm::StringSet<> names;
  addNames(node, names);
  for (; value.origin && value.origin->kind == Origin::Kind::Definition; value = value.origin->left)
    addNames(value.origin->node, names);
  if (depthLeft == 0 || llvm::any_of(names.keys(), [&](auto name) { return sizes.contains(name); }))
    return false;
  // `const int hop = 4;`
  if (!value.origin)
    return !names.empty();
  // A `sizeof`, or the pitch of an allocation
  if (!value.origin->node->is(Kind::Binary))
    return false;
  // `length / 2`, or `length - overlap`
  const Origin &operation = *value.origin;
  return (divides(operation) && !operation.node->rhs()->is(Kind::SizeOf)) ||
         isChosen(operation.node->lhs(), operation.left, sizes, depthLeft - 1) ||
         isChosen(operation.node->rhs(), operation.right, sizes, depthLeft - 1);
}

} // namespace

bool hasChosenStep(const Launch &launch, const Access &access, const Term &row,
                   const Term &column) {
  std::vector<std::pair<const Node *, Value>> factors;
  const auto addIfScales = [&](const Value &scaled, const Node *node, const Value &factor) {
    if (factor.term.constant() && multipleIn(scaled.term, row) > 0 &&
        multipleIn(scaled.term, column) == 0)
      factors.emplace_back(node, factor);
  };
  bool isFraction = false;
  forEachOrigin(access.address, [&](const Origin &origin) {
    isFraction |= divides(origin) && multipleIn(origin.left.term, row) > 0 &&
                  multipleIn(origin.result, row) > 0 && !origin.node->rhs()->is(Kind::SizeOf);
    if (origin.isOperator("*")) {
      addIfScales(origin.left, origin.node->rhs(), origin.right);
      addIfScales(origin.right, origin.node->lhs(), origin.left);
    }
    return true;
  });
  // `block * width / 2 + k`
  if (isFraction)
    return true;
  // `i + k`, `i * 2 + k`, or `p += hop`, where no size is in sight
  if (llvm::all_of(llvm::make_first_range(factors), isPlainNumber))
    return true;
  const llvm::StringSet<> sizes = namesOfSizes(launch, access);
  return llvm::any_of(
      factors, [&](const auto &factor) { return isChosen(factor.first, factor.second, sizes); });
}

} // namespace flatten::checker
