#include "check/solver/Reasoning.h"

#include <llvm/ADT/DenseSet.h>

namespace flatten::checker {
namespace {

Term replace(const Term &term, Substitution &done) {
  if (const auto found = done.find(term); found != done.end())
    return found->second;
  if (term->operands.empty())
    return term;
  std::vector<Term> operands;
  operands.reserve(term->operands.size());
  for (const Term &operand : term->operands)
    operands.push_back(replace(operand, done));
  Term result = operands == term->operands ? term : rebuild(term, std::move(operands));
  done.emplace(term, result);
  return result;
}

Term approximate(const Term &condition, bool unknownHolds) {
  if (condition->isExact)
    return condition;
  if (condition.is(Op::Not))
    return !approximate(condition[0], !unknownHolds);
  if (!condition.is(Op::All))
    return unknownHolds;
  std::vector<Term> conjuncts;
  for (const Term &conjunct : condition->operands)
    conjuncts.push_back(approximate(conjunct, unknownHolds));
  return allOf(conjuncts);
}

/// Subtracting a multiple of a sum that is at most zero can only raise a value, but it cancels
/// summands and so may lower the bound. Takes the best such step for as long as one helps.
Int upperBound(const Term &assumption, Term term) {
  for (bool improved = true; improved;) {
    Term best = term;
    for (const Term &fact : conjunctsOf(assumption)) {
      if (!fact.is(Op::AtMostZero) && !fact.is(Op::IsZero))
        continue;
      const Int multiple = multipleIn(term, fact[0]);
      if (multiple == 0 || (multiple < 0 && fact.is(Op::AtMostZero)))
        continue;
      const Term rest = term - multiple * fact[0];
      if (rest->range.high < best->range.high)
        best = rest;
    }
    improved = best != term;
    term = best;
  }
  // `index / width` is bounded by a guard on the index.
  Int bound = term->range.high;
  for (const auto &[factor, part] : summandsOf(term))
    if (part.is(Op::Quotient) && part[1].constant() && factor > 0 && part->isExact &&
        bound < Interval::unbounded)
      bound -= factor *
               (part->range.high - floorDivide(upperBound(assumption, part[0]), part[1]->value));
  return bound;
}

} // namespace

void forEachSubterm(const Term &term, llvm::function_ref<bool(const Term &)> enter) {
  llvm::SmallDenseSet<const TermData *, 16> seen;
  for (std::vector<const Term *> pending{&term}; !pending.empty();) {
    const Term &next = *pending.back();
    pending.pop_back();
    if (seen.insert(&*next).second && enter(next))
      for (const Term &operand : llvm::reverse(next->operands))
        pending.push_back(&operand);
  }
}

TermSet variablesOf(const Term &term) {
  TermSet variables;
  forEachSubterm(term, [&](const Term &part) {
    if (part.is(Op::Variable))
      variables.insert(part);
    return true;
  });
  return variables;
}

bool dependsOn(const Term &term, const Term &part) {
  bool found = false;
  forEachSubterm(term, [&](const Term &next) {
    found |= next == part;
    return !found;
  });
  return found;
}

Int factorOf(const Term &term, const Term &part) {
  if (!term.is(Op::Sum))
    return term == part ? 1 : 0;
  const auto found = llvm::find(term->operands, part);
  return found == term->operands.end() ? 0 : term->factors[found - term->operands.begin()];
}

Term substitute(const Term &term, Substitution replacements) {
  return replacements.empty() ? term : replace(term, replacements);
}

Term surely(const Term &condition) { return approximate(condition, false); }
Term possibly(const Term &condition) { return approximate(condition, true); }

Int multipleIn(const Term &term, const Term &part) {
  if (!part.is(Op::Sum))
    return part.constant() ? 0 : factorOf(term, part);
  const Int multiple = factorOf(term, part[0]) / part->factors.front();
  for (auto [factor, operand] : llvm::zip(part->factors, part->operands))
    if (multiple == 0 || factorOf(term, operand) != multiple * factor)
      return 0;
  return multiple;
}

Interval rangeWhere(const Term &assumption, const Term &term) {
  if (term.constant())
    return term->range;
  return {-upperBound(assumption, -term), upperBound(assumption, term)};
}

Term simplifyWhere(const Term &assumption, const Term &term) {
  if (term.isCondition() && llvm::is_contained(conjunctsOf(assumption), term))
    return 1;
  switch (term->op) {
  case Op::Select: {
    const Term condition = simplifyWhere(assumption, term[0]);
    if (condition.constant())
      return simplifyWhere(assumption, term[condition == 1 ? 1 : 2]);
    // `x = 0; if (c) x = 1;` under a guard, where x was not known before
    if (!term->isKnown && (term[1].is(Op::Select) || term[2].is(Op::Select)))
      return select(term[0], simplifyWhere(assumption, term[1]),
                    simplifyWhere(assumption, term[2]));
    return term;
  }
  case Op::AtMostZero: {
    const Interval range = rangeWhere(assumption, term[0]);
    return range.high <= 0 ? Term(1) : range.low > 0 ? Term(0) : term;
  }
  case Op::IsZero:
    return llvm::is_contained(conjunctsOf(assumption), !term) ? Term(0) : term;
  case Op::Not:
  case Op::All: {
    std::vector<Term> operands;
    for (const Term &operand : term->operands)
      operands.push_back(simplifyWhere(assumption, operand));
    return rebuild(term, std::move(operands));
  }
  default:
    return term;
  }
}

} // namespace flatten::checker
