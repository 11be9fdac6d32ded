#include "edit/Origins.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::edit {

using namespace plan;

namespace {

/// The part of the loop that comes last, after whose replacement the renumbering must stand.
const Node *lastPartOf(const Node *loop) {
  const Node *last = loop;
  walk(loop, [&](const Node *node) {
    if (node->location.file == last->location.file && node->location.begin > last->location.begin)
      last = node;
  });
  return last;
}

} // namespace

Code spell(const Sum &sum) {
  std::int64_t number = 0;
  Sum terms;
  for (const Term &term : sum)
    if (term.factors.empty())
      number += term.times;
    else
      terms.push_back(term);
  std::ranges::stable_partition(terms, [](const Term &term) { return term.times > 0; });
  const bool mayBeNegative =
      number < 0 ||
      llvm::any_of(
          terms, [](const Term &term) { return term.times < 0; }) ||
      !allFactors(terms, [](const Node *factor) { return !factor->type->isSigned; });
  Code text;
  const auto add = [&](bool isNegative, const Code &magnitude) {
    if (text.empty())
      text = (isNegative ? "-" : "") + magnitude;
    else
      text += (isNegative ? " - " : " + ") + magnitude;
  };
  for (const Term &term : terms) {
    std::vector<Code> factors;
    if (std::abs(term.times) != 1)
      factors.emplace_back(std::to_string(std::abs(term.times)));
    for (const Node *factor : term.factors) {
      const bool isAlone = text.empty() && term.times == 1 && term.factors.size() == 1 &&
                           factor->isAny(Operator::Add, Operator::Subtract);
      if (mayBeNegative && !factor->type->isSigned)
        factors.push_back(call("long", {factor}));
      else if (isAlone)
        factors.emplace_back(factor);
      else
        factors.push_back(
            operand(factor, factor->is(Kind::Unary) ? Beside::Postfix : Beside::Product));
    }
    add(term.times < 0, times(factors));
  }
  if (number != 0 || text.empty())
    add(number < 0, std::to_string(std::abs(number)));
  return text;
}

Code movedBy(const Node *pointer, const Sum &elements) {
  Code text = pointer;
  for (Term term : elements) {
    text += std::exchange(term.times, std::abs(term.times)) < 0 ? " - " : " + ";
    const bool isSum = term.factors.size() == 1 && term.factors.front()->is(Kind::Binary);
    text += isSum ? operand(term.factors.front(), Beside::Sum) : spell(Sum{term});
  }
  return text;
}

Code startingAt(const Code &view, const Origin &origin) {
  if (llvm::all_of(origin, [](const Sum &first) { return first.empty(); }))
    return view;
  std::vector<Code> arguments{view};
  for (const Sum &first : origin)
    arguments.push_back(spell(first));
  return runtime("starting_at", arguments);
}

void draftRenumberings(Draft &draft, const FamilyPlan &family) {
  std::vector<Renumbering> merged;
  for (const Renumbering &step : family.renumberings) {
    const auto same = llvm::find_if(merged, [&](const Renumbering &other) {
      return other.loop == step.loop && other.followsLoop == step.followsLoop &&
             other.target.key() == step.target.key();
    });
    if (same == merged.end())
      merged.push_back(step);
    else
      for (auto [first, more] : llvm::zip_equal(same->origin, step.origin))
        first = first + more;
  }
  for (const Renumbering &step : merged) {
    const Code view = spell(step.target, &family);
    draft.insert(step.loop, step.followsLoop, view + " = " + startingAt(view, step.origin),
                 step.followsLoop ? lastPartOf(step.loop) : step.cause);
  }
}

} // namespace flatten::edit
