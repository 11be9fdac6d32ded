// Do two threads store different values in one element, with nothing to order them?
#include "check/execute/Memory.h"
#include "check/questions/Explanation.h"
#include "facts/Tree.h"

namespace flatten::checker {
namespace {

constexpr const char *name = "write-collision";
constexpr unsigned mostPartners = 8;

/// The exact parts with which a value varies.
std::vector<Term> ingredientsOf(const Term &value) {
  std::vector<Term> ingredients;
  const auto addOnce = [&](const Term &part) {
    if (!part.constant() && !llvm::is_contained(ingredients, part))
      ingredients.push_back(part);
  };
  if (value->isExact)
    addOnce(value);
  forEachSubterm(value, [&](const Term &part) {
    if (part->isExact)
      return false;
    // Of a sum, only the total counts.
    Term total = 0;
    for (auto [index, operand] : llvm::enumerate(part->operands))
      if (operand->isExact && part.is(Op::Sum))
        total = total + part->factors[index] * operand;
      else if (operand->isExact)
        addOnce(operand);
    addOnce(total);
    return true;
  });
  return ingredients;
}

/// `a[i] += x` loses an update even if both threads would store the same.
bool isUpdate(const Access &access) {
  const Node *statement = access.node->parent;
  if (!statement || statement->children.empty())
    return false;
  const Node *operation =
      statement->is(Operator::Store) ? withoutCasts((*statement)[1]) : statement;
  const bool accumulates =
      (operation->op.find_first_of("+-*/") != std::string::npos || statement->is(Kind::Call)) &&
      !operation->is(Kind::Member) && !operation->is(Operator::Dereference);
  bool readsItself = false;
  forEachSubterm(access.stored, [&](const Term &part) {
    readsItself |= part.is(Op::Loaded) && part[0] == access.target.object->id &&
                   part[1] == access.target.position;
    return !part.is(Op::Loaded);
  });
  return accumulates && readsItself;
}

/// Whether the first value is made of something that the second is not.
Term hasOwnIngredient(llvm::ArrayRef<Term> ofFirst, llvm::ArrayRef<Term> ofSecond,
                      const Substitution &twins) {
  constexpr std::size_t mostIngredients = 8;
  if (ofSecond.empty() || ofFirst.size() > mostIngredients || ofSecond.size() > mostIngredients)
    return 0;
  Term hasOwn = 0;
  for (const Term &mine : ofFirst) {
    Term isOwn = 1;
    for (const Term &other : ofSecond)
      isOwn = isOwn && !equal(mine, substitute(other, twins));
    hasOwn = hasOwn || isOwn;
  }
  return hasOwn;
}

/// Data that is loaded from different places is taken to differ.
Term valuesDiffer(const Access &first, const Access &second, const Substitution &twins) {
  const Term &a = first.stored;
  const Term &b = second.stored;
  if (isUpdate(first) && isUpdate(second))
    return 1;
  if (a->isExact && b->isExact)
    return !equal(a, substitute(b, twins));
  if (a.is(Op::Real) && b.is(Op::Real))
    return a != b;
  const std::vector<Term> ofFirst = ingredientsOf(a);
  const std::vector<Term> ofSecond = ingredientsOf(b);
  if (&first != &second) {
    // Both halves of a symmetric matrix get one value, from both sides.
    if (a == b)
      return 0;
    if (a->isKnown != b->isKnown)
      return (a->isKnown ? ofFirst : ofSecond).empty() && ofFirst.empty() != ofSecond.empty();
    if (ofFirst.size() != 1 || ofSecond.size() != 1)
      return hasOwnIngredient(ofFirst, ofSecond, twins);
  }
  Term differ = 0;
  for (auto [mine, other] : llvm::zip(ofFirst, ofSecond))
    differ = differ || !equal(mine, substitute(other, twins));
  return differ;
}

/// Whether two threads of one block may make the two accesses in either order.
Term areUnorderedInBlock(const Launch &launch, const Access &first, const Access &second,
                         const Substitution &twins) {
  if (first.phase != second.phase)
    return 0;
  std::vector<Term> counters;
  Term unordered = 1;
  for (const auto &[counter, hasBarrier] : second.counters) {
    counters.push_back(counter);
    if (hasBarrier)
      unordered = unordered && allEqual(counter, twins);
  }
  if (first.target.object->space != Space::Shared && !first.type->isVolatile)
    return unordered;
  // Much code counts on the threads of a warp to go from one statement to the next together.
  const Term warp = warpOf(launch, launch.run->threadIndex);
  const Term atOnce = &first == &second ? allEqual(counters, twins) : 0;
  return unordered && (atOnce || !allEqual(warp, twins));
}

/// The variables in which the second thread may differ from the first.
Substitution secondThread(const KernelRun &run, const Access &first, const Access &second) {
  std::vector<Term> variables(run.threadIndex.begin(), run.threadIndex.end());
  if (second.target.object->space != Space::Shared)
    llvm::append_range(variables, run.blockIndex);
  // Threads that each store the same series of values in one place leave the same last one.
  for (const Counter &counter : second.counters)
    if (&first != &second || dependsOn(second.target.position, counter.variable))
      variables.push_back(counter.variable);
  return twinsOf(variables);
}

std::string ignoredAxis(const Launch &launch, const Access &access, const Substitution &twins,
                        const Witness &witness) {
  for (const bool ofGrid : {true, false})
    for (const Term &index : ofGrid ? launch.run->blockIndex : launch.run->threadIndex)
      if (witness(allEqual(index, twins)) == 0 && !dependsOn(access.target.position, index))
        return llvm::formatv("; the {0} is {1} but the index ignores {2}",
                             ofGrid ? "grid" : "block",
                             shapeOf(ofGrid ? launch.grid : launch.block, witness), index->name);
  return "";
}

bool collide(Inquiry &inquiry, const Launch &launch, const Access &first, const Access &second) {
  const KernelRun &run = *launch.run;
  const Substitution twins = secondThread(run, first, second);
  const Term unordered =
      !allEqual(run.blockIndex, twins) ||
      (!allEqual(run.threadIndex, twins) && areUnorderedInBlock(launch, first, second, twins));
  // The runs of bytes that `memcpy` writes may overlap in part.
  const Term distance = first.target.position - substitute(second.target.position, twins);
  const Term meet = first.type->kind == Type::Kind::Other
                        ? below(distance, first.bytes()) && below(-distance, first.bytes())
                        : equal(distance, 0);
  const auto witness =
      inquiry.ask(second.node, first.when && substitute(second.when, twins) && unordered && meet &&
                                   valuesDiffer(first, second, twins));
  if (!witness)
    return false;
  std::string message =
      llvm::formatv("{0} and {1} both {2} {3}", threadOf(launch, run, *witness),
                    threadOf(launch, run, *witness, twins), isUpdate(first) ? "update" : "write",
                    elementOf(launch, first, *witness));
  if (first.stored->isExact && second.stored->isExact)
    message += llvm::formatv(", with {0} and {1}", (*witness)(first.stored),
                             (*witness)(substitute(second.stored, twins)));
  Explanation explanation(inquiry, *witness, name, first.node,
                          message + ignoredAxis(launch, first, twins, *witness));
  if (first.node != second.node)
    explanation.note(second.node->location, "the other write is here");
  explanation.report(launch, first);
  return true;
}

bool mayCollide(const Launch &launch, const Access &access) {
  return !(launch.run->ordersThreads && access.mayHaveWaited) &&
         access.kind == Access::Kind::Write && access.target.object->space != Space::Private &&
         access.target.position->isExact;
}

} // namespace

void checkCollisions(Inquiry &inquiry, const Launch &launch, const Access &access) {
  if (!mayCollide(launch, access) ||
      !inquiry.isNews(name, access.node, launch.node, access.target.object) ||
      collide(inquiry, launch, access, access))
    return;
  const auto regionOf = [](const Access &write) {
    return Region::of(write.target.position, write.bytes(), write.when);
  };
  const Region region = regionOf(access);
  unsigned partners = 0;
  for (const Access &earlier : launch.run->accesses) {
    if (&earlier == &access || partners == mostPartners)
      return;
    // Writes at the same index collide only where each does with itself.
    if (!mayCollide(launch, earlier) || earlier.target.object != access.target.object ||
        earlier.target.position == access.target.position || earlier.bytes() != access.bytes() ||
        (access.target.object->space == Space::Shared && earlier.phase != access.phase) ||
        !region.overlaps(regionOf(earlier)))
      continue;
    ++partners;
    if (inquiry.isNews(name, earlier.node, launch.node, access.target.object) &&
        collide(inquiry, launch, access, earlier))
      return;
  }
}

} // namespace flatten::checker
