#include "check/execute/LoopEffect.h"

namespace flatten::checker {
namespace {

/// Drops the wraps around sums of the symbols: loops do not count through an overflow.
Term asLinear(const Term &condition, const TermSet &symbols) {
  Substitution unwrapped;
  forEachSubterm(condition, [&](const Term &part) {
    if (part.is(Op::Wrap) && part->range.high >= INT32_MAX &&
        llvm::any_of(symbols, [&](const Term &symbol) { return factorOf(part[0], symbol) != 0; }))
      unwrapped[part] = part[0];
    return true;
  });
  return unwrapped.empty() ? condition : asLinear(substitute(condition, unwrapped), symbols);
}

/// The factor of the counter, if the condition compares a linear function of it with zero.
Int slopeOf(const Term &condition, const Term &counter) {
  if (!condition.is(Op::AtMostZero))
    return 0;
  const Int slope = factorOf(condition[0], counter);
  return dependsOn(condition[0] - slope * counter, counter) ? 0 : slope;
}

/// `i != n` is `i < n` to a counter that starts at or before n and takes single steps.
Term asInequality(const Term &condition, const Term &counter, const Term &path) {
  if (!condition.is(Op::Not) || !condition[0].is(Op::IsZero))
    return condition;
  const Int slope = factorOf(condition[0][0], counter);
  const Term excess = slope * condition[0][0];
  return slope * slope == 1 && rangeWhere(path, excess - counter).high <= 0 ? below(excess, 0)
                                                                            : condition;
}

} // namespace

Term LoopVariable::with(const Term &number) const {
  return start.term.is(Op::Address) ? offsetBy(start.term, number - start.term[0]) : number;
}

Term LoopVariable::numberAfter(const Term &iterations) const {
  return (start.term.is(Op::Address) ? start.term[0] : start.term) + *step * iterations;
}

std::optional<Value> LoopVariable::read(const Memory &memory, const Term &assumption) const {
  return memory.read(object, position, storageSizeOf(type), assumption);
}

void LoopVariable::write(Memory &memory, const Value &value, const Term &guard) const {
  memory.write(object, position, type, value, guard);
}

void LoopVariable::findStep(const Machine &machine) {
  step.reset();
  isIrregular = false;
  next = machine.unknown().term;
  const std::optional<Value> value = read(machine.memory, machine.path);
  if (value)
    next = simplifyWhere(machine.path, value->term);
  if (!value || !symbol.is(Op::Variable))
    return;
  const bool staysInObject = next.is(Op::Address) && with(next[0]) == next;
  if (!staysInObject && !(isInteger(type) && next->isExact))
    return;
  const Term number = staysInObject ? next[0] : withoutWraps(next, rangeOf(type));
  step = (number - symbol).constant();
  isIrregular = !step && dependsOn(number, symbol);
}

const LoopVariable *LoopEffect::swapPartnerOf(const LoopVariable &changing) const {
  const auto partner = llvm::find_if(variables, [&](const LoopVariable &other) {
    return changing.next == other.with(other.symbol) &&
           other.next == changing.with(changing.symbol);
  });
  return partner == variables.end() ? nullptr : &*partner;
}

bool LoopEffect::add(const Memory::Change &change, Machine &machine) {
  const Int position = change.region.starts.low;
  if (!change.type) {
    const bool isNew = llvm::none_of(regions, [&](const Memory::Change &known) {
      return known.object == change.object && known.region.covers(change.region);
    });
    if (isNew)
      regions.push_back(change);
    // A rehearsal that took an index for fixed saw one element of an array as a variable.
    std::erase_if(variables, [&](const LoopVariable &known) {
      return known.object == change.object && !change.region.isOnePlace() &&
             change.region.overlaps(Region::of(known.position, storageSizeOf(known.type)));
    });
    return isNew && machine.memory.knows(change.object, change.region);
  }
  if (llvm::any_of(variables,
                   [&](const LoopVariable &known) {
                     return known.object == change.object && known.position == position;
                   }) ||
      llvm::any_of(regions, [&](const Memory::Change &known) {
        return known.object == change.object && !known.region.isOnePlace() &&
               known.region.covers(change.region);
      }))
    return false;
  Value start = machine.memory.read(change.object, position, change.region.size, machine.path)
                    .value_or(machine.unknown());
  start.term = simplifyWhere(machine.path, start.term);
  Term symbol = machine.unknown().term;
  if (start.term.is(Op::Address))
    symbol = variable("offset", symbol->value, Interval::ofInteger(48, true));
  else if (isInteger(change.type) && start.term->isExact)
    symbol = variable("value", symbol->value, rangeOf(change.type));
  variables.push_back({change.object, position, change.type, start, symbol});
  return start.term->isKnown || start.term.is(Op::Address);
}

void LoopEffect::findTripCount(const Term &test, const Term &bodyEnds, Machine &machine) {
  counter = variable("iteration", machine.unknown().term->value, {0, mostIterations});
  Substitution inIteration;
  TermSet symbols;
  for (const LoopVariable &changing : variables) {
    symbols.insert(changing.symbol);
    inIteration[changing.symbol] =
        changing.step ? changing.numberAfter(counter) : machine.unknown().term;
  }
  const Term linearTest = substitute(asLinear(test, symbols), inIteration);
  for (const Term &conjunct : conjunctsOf(linearTest)) {
    const Term bound = asInequality(conjunct, counter, machine.path);
    const Int slope = slopeOf(bound, counter);
    std::optional<Term> count;
    if (bound == 0 || (slope == 0 && substitute(bound, {{counter, 0}}) == 0))
      count = 0;
    else if (slope > 0 && bound->isExact)
      count = maximum(0, quotient(slope * counter - bound[0], slope) + 1);
    if (count) {
      tripCount = tripCount ? minimum(*tripCount, *count) : *count;
      counts = counts && bound;
    } else {
      goesOn.push_back(bound);
    }
  }
  const Term linearEnd = substitute(asLinear(bodyEnds, symbols), inIteration);
  llvm::append_range(goesOn, conjunctsOf(linearEnd));
}

Term LoopEffect::reaches(const Term &iteration, const Machine &machine) const {
  Term earlierWentOn = 1;
  for (const Term &condition : goesOn) {
    // A linear bound that holds at both ends holds between them.
    const bool isConvex = !dependsOn(condition, counter) || slopeOf(condition, counter) != 0;
    earlierWentOn =
        earlierWentOn && (isConvex ? substitute(condition, {{counter, 0}}) &&
                                         substitute(condition, {{counter, iteration - 1}})
                                   : isNonZero(machine.unknown().term));
  }
  return substitute(counts, {{counter, iteration}}) && (equal(iteration, 0) || earlierWentOn);
}

} // namespace flatten::checker
