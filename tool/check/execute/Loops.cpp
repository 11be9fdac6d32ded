// A loop is first rehearsed with symbols for all that it changes. That shows which variables move
// by a fixed step, and how often it runs. It then runs once, for an arbitrary iteration. Loops that
// do not count, and those that launch kernels, have their first iterations unrolled.
#include "check/execute/Executor.h"
#include "check/execute/Vectors.h"

namespace flatten::checker {
namespace {

constexpr unsigned mostUnrolled = 34;
constexpr unsigned mostUnrolledWithLaunches = 8;
constexpr unsigned peeledWithLaunches = 2;
constexpr unsigned mostRehearsals = 8;
constexpr unsigned shortLoop = 64;
/// A table of more rows, filled one by one, cannot be read with a symbolic index.
constexpr Int shortTable = 24;
constexpr unsigned endless = std::numeric_limits<unsigned>::max();

/// Whether the value that a loop leaves in the object may be read.
bool isReadAfter(const Object &object, const Node *loop) {
  const Decl *variable = object.variable;
  if (!variable || variable->function != loop->function || isAggregate(variable->type))
    return true;
  const auto next = llvm::find_if(variable->uses, [&](const Node *use) {
    return use->function == loop->function && precedes(loop, use);
  });
  return next != variable->uses.end() &&
         !((*next)->parent->is(Operator::Store) && (*next)->parent->lhs() == *next);
}

} // namespace

struct Executor::Loop {
  const Node *statement;
  llvm::function_ref<Term()> test;
  llvm::function_ref<void()> body;
  llvm::function_ref<void()> step;
};

void Executor::iterate(const Loop &loop) {
  const std::size_t outerGuards = machine.guards.size();
  const Term entry = machine.path;
  const Term outerContinues = std::exchange(frame().jumps.continued, 0);
  const Frame::Jumps before = frame().jumps;
  const unsigned haltsBefore = halts;
  loop.body();
  land(frame().jumps.continued);
  if (frame().jumps == before && halts == haltsBefore)
    machine.path = entry;
  frame().jumps.continued = outerContinues;
  machine.guards.resize(outerGuards);
  if (machine.isAlive())
    loop.step();
}

LoopEffect Executor::rehearse(const Loop &loop) {
  LoopEffect effect;
  const Term entry = machine.path;
  const Frame::Jumps jumps = frame().jumps;
  const unsigned haltsBefore = halts;
  const std::size_t outerObjects = machine.trace.objects.size();
  const unsigned phase = machine.device ? machine.device->phase : 0;
  const unsigned blockPhase = machine.device ? machine.device->blockPhase : 0;
  const Machine::Losses outer = std::exchange(machine.losses, {});

  // Most of what changes is plain to see, which saves a rehearsal.
  walk(loop.statement, [&](const Node *node) {
    const bool assigns = node->is(Kind::Assign) || isIncrement(node);
    const Decl *assigned = assigns && (*node)[0]->is(Kind::Ref) ? (*node)[0]->decl : nullptr;
    const Term address = frame().variables.lookup(assigned).term;
    if (address.is(Op::Address) && !isReference(assigned->type) && !isAggregate(assigned->type) &&
        !loopBody(loop.statement)->location.contains(assigned->where))
      effect.add({machine.objectAt(address).id, Region::of(0, storageSizeOf(assigned->type)),
                  assigned->type},
                 machine);
  });

  ++machine.rehearsals;
  Term test;
  Term bodyEnds;
  bool isStable = false;
  for (unsigned round = 1; !isStable && machine.fuel != 0; ++round) {
    const unsigned fuelBefore = machine.fuel;
    machine.losses.skippedSteps = 0;
    machine.memory.beginTrial();
    for (const Memory::Change &change : effect.regions)
      machine.memory.forget(change.object, change.region);
    for (const LoopVariable &changing : effect.variables)
      changing.write(machine.memory, {changing.with(changing.symbol)}, 1);
    test = loop.test();
    const Term inBody = machine.path = entry && test;
    iterate(loop);
    machine.losses.skippedSteps += fuelBefore - machine.fuel;
    bodyEnds = machine.pathSince(inBody);
    for (LoopVariable &changing : effect.variables)
      changing.findStep(machine);
    effect.leavesFunction = frame().jumps.returned != jumps.returned ||
                            frame().jumps.toLabel != jumps.toLabel || halts != haltsBefore;
    machine.path = entry;
    frame().jumps = jumps;
    halts = haltsBefore;

    isStable = true;
    for (const Memory::Change &change : machine.memory.endTrial())
      if (change.object < outerObjects && effect.add(change, machine))
        isStable = false;
    if (!isStable && round == mostRehearsals)
      machine.fuel = 0;
  }
  --machine.rehearsals;
  effect.hasBarrier = machine.device && machine.device->phase != phase;
  if (machine.device)
    machine.device->blockPhase = blockPhase;
  effect.findTripCount(test, bodyEnds, machine);

  effect.losses = machine.losses;
  const Int iterations = effect.tripCount ? effect.tripCount->constant().value_or(2) : 2;
  machine.losses = {outer.reads + effect.losses.reads,
                    outer.integerElements + effect.losses.integerElements,
                    outer.pointerElements + effect.losses.pointerElements,
                    std::min(outer.skippedSteps + iterations * effect.losses.skippedSteps,
                             LoopEffect::mostIterations)};
  return effect;
}

bool Executor::mayLaunchAfter(const Node *node) const {
  const auto launchesLater = [&](const Node *part) {
    for (; part->parent; part = part->parent)
      if (launches(part->parent) && (!part->parent->is(Kind::Block) ||
                                     llvm::any_of(part->parent->children, [&](const Node *sibling) {
                                       return sibling->order > part->order && launches(sibling);
                                     })))
        return true;
    return false;
  };
  return launchesLater(node) || llvm::any_of(machine.calls, launchesLater);
}

/// Whether running each iteration gives numbers that the summary loses, at a bearable cost.
bool Executor::isWorthRunning(const Loop &loop, const LoopEffect &effect) {
  if (machine.rehearsals != 0 || launches(loop.statement) || effect.neverEnds())
    return false;
  const bool losesVariable = llvm::any_of(effect.variables, [&](const LoopVariable &changing) {
    const bool isKept =
        effect.endsOnlyByCounting() && (changing.step || effect.swapPartnerOf(changing));
    // `sum += a[i]`, where a is not known
    const bool mayBeKnown = !machine.device || changing.next->isKnown;
    return !isKept && mayBeKnown && (isInteger(changing.type) || isPointer(changing.type)) &&
           isReadAfter(machine.trace.objects[changing.object], loop.statement);
  });
  const std::optional<Int> count = effect.tripCount ? effect.tripCount->constant() : std::nullopt;
  // `for (i = 1; i <= __log2f(N); i++)`
  if (machine.device && !effect.tripCount && !loop.statement->is(Kind::ForEach))
    return findIn(loop.statement->condition(),
                  [](const Node *part) { return part->is(Kind::Call) && isFloating(part->type); });
  if (machine.device)
    return count && *count < mostUnrolled && losesVariable;
  if (!mayLaunchAfter(loop.statement) || (effect.tripCount && !count))
    return false;
  // `for (i = 1; i < argc; i++) if (...) n = atoi(argv[++i]);`
  if (!count)
    return true;

  const Machine::Losses &losses = effect.losses;
  const bool isIrregular = llvm::any_of(effect.variables, std::mem_fn(&LoopVariable::isIrregular));
  const bool losesData =
      (losses.reads != 0 || isIrregular) && (losesVariable || losses.integerElements != 0);
  if (*count * losses.skippedSteps > machine.allowance)
    return false;
  if (*count <= shortTable)
    return losesVariable || losesData || losses.reads != 0;
  return losses.pointerElements == 0 && machine.counters.empty() &&
         (losesData || (losesVariable && *count <= shortLoop));
}

unsigned Executor::unroll(const Loop &loop, unsigned iterations, unsigned concreteIterations) {
  const Term entry = machine.path;
  const bool isThread = machine.device && machine.device->observer;
  unsigned done = 0;
  for (; machine.isAlive() && machine.pathSince(entry)->isExact; ++done) {
    const bool isConcrete =
        done < concreteIterations && machine.path == entry && (isThread || machine.allowance != 0);
    if (!isConcrete && done >= iterations)
      break;
    const unsigned fuelBefore = machine.fuel;
    machine.concreteDepth += isConcrete ? 1 : 0;
    const Term goesOn = simplifyWhere(machine.path, loop.test());
    if (goesOn != 1) {
      frame().jumps.broken = frame().jumps.broken || (machine.path && !goesOn);
      machine.path = machine.path && goesOn;
    }
    iterate(loop);
    machine.concreteDepth -= isConcrete ? 1 : 0;
    if (isConcrete && !machine.device)
      machine.refund(fuelBefore);
  }
  return done;
}

unsigned Executor::iterationsToUnroll(const Loop &loop, const LoopEffect &effect) {
  const Int most = effect.tripCount ? (*effect.tripCount)->range.high : Interval::unbounded;
  if (most <= 1 && (*effect.tripCount).constant())
    return 2;
  if (machine.rehearsals != 0)
    return 0;
  if (!machine.device && launches(loop.statement))
    return most <= mostUnrolledWithLaunches || !effect.tripCount ? mostUnrolledWithLaunches + 1
                                                                 : peeledWithLaunches;
  const bool isIrregular = llvm::any_of(effect.variables, std::mem_fn(&LoopVariable::isIrregular));
  return isIrregular && (most < mostUnrolled || !effect.tripCount) ? mostUnrolled : 0;
}

void Executor::summarize(const Loop &loop, const LoopEffect &effect) {
  Memory &memory = machine.memory;
  const Term entry = machine.path;
  const Term returned = frame().jumps.returned;
  const auto valueAfter = [&](const LoopVariable &changing, const Term &iterations) {
    if (const LoopVariable *partner = changing.step ? nullptr : effect.swapPartnerOf(changing))
      return Value{
          select(equal(remainder(iterations, 2), 0), changing.start.term, partner->start.term)};
    if (!changing.step)
      return machine.unknown();
    const Term number = changing.numberAfter(iterations);
    const Value value =
        isInteger(changing.type)
            ? machine.deriveInteger(loop.statement, number, changing.type, changing.start)
            : Value{changing.with(number), changing.start.origin};
    // A note on the variable should give its value in this iteration, not its first.
    const Origin *first = changing.start.origin;
    return first && first->kind == Origin::Kind::Definition ? machine.define(first->node, value)
                                                            : value;
  };
  std::vector<Value> oldValues;
  oldValues.reserve(effect.variables.size());
  std::vector<Term> lastValues(effect.variables.size());
  for (const LoopVariable &changing : effect.variables)
    oldValues.push_back(changing.read(memory, 1).value_or(machine.unknown()));
  for (const Memory::Change &change : effect.regions)
    memory.forget(change.object, change.region);

  if (machine.rehearsals == 0) {
    const Int last =
        effect.tripCount ? rangeWhere(entry, *effect.tripCount).high - 1 : Int(INT32_MAX);
    // The same loop gets the same counter each time, so that the solver's answers can be reused.
    const Term counter =
        variable("iteration", (Int(machine.counters.size()) << 32) + loop.statement->location.begin,
                 {0, std::clamp<Int>(last, 1, LoopEffect::mostIterations)});
    const Memory::Moment start = memory.now();
    machine.counters.push_back({counter, effect.hasBarrier});
    machine.path = entry && effect.reaches(counter, machine);
    for (const LoopVariable &changing : effect.variables)
      changing.write(memory, valueAfter(changing, counter), 1);
    const unsigned firstPhase = machine.device ? machine.device->blockPhase : 0;
    machine.path = machine.path && loop.test();
    iterate(loop);
    if (machine.device && machine.device->blockPhase != firstPhase) {
      machine.device->run.barrierLoops.push_back(
          {counter, firstPhase, machine.device->blockPhase,
           effect.endsOnlyByCounting() ? effect.tripCount : std::nullopt});
      ++machine.device->blockPhase;
    }
    for (auto [changing, value] : llvm::zip(effect.variables, lastValues))
      value =
          simplifyWhere(machine.path, changing.read(memory, machine.path).value_or(Value()).term);
    machine.counters.pop_back();
    machine.releaseRows();
    memory.generalize(start, counter);
  }

  machine.path = entry;
  frame().jumps.returned = returned;
  if (effect.hasBarrier)
    ++machine.device->phase;
  const bool isCounted = effect.endsOnlyByCounting();
  for (auto [changing, old, last] : llvm::zip(effect.variables, oldValues, lastValues)) {
    changing.write(memory, old, 1);
    const Value after = isCounted && (changing.step || effect.swapPartnerOf(changing))
                            ? valueAfter(changing, *effect.tripCount)
                            : Value{memory.freshUnknown({last})};
    changing.write(memory, after,
                   machine.pathSince(machine.trace.objects[changing.object].createdWhen));
  }
  if (isCounted)
    loop.test();
  if (effect.neverEnds())
    halt();
  if (effect.leavesFunction) {
    const Term leaves = isNonZero(machine.unknown().term);
    machine.path = entry && leaves;
    machine.forget(frame().result.address.term, storageSizeOf(frame().result.type));
    jump(frame().jumps.returned);
    machine.path = entry && !leaves;
  }
}

void Executor::run(const Loop &loop) {
  const Term entry = machine.path;
  const Term outerBreaks = std::exchange(frame().jumps.broken, 0);
  const Frame::Jumps before = frame().jumps;
  const unsigned haltsBefore = halts;
  if (loop.statement->is(Kind::Do))
    iterate(loop);

  if (machine.isAlive() && isLoop(loop.statement)) {
    ++machine.loopDepth;
    // Among concrete iterations or threads, a rehearsal would cost more than most loops.
    const bool isThread = machine.device && machine.device->observer;
    const Term start = machine.path;
    if (machine.rehearsals == 0 && (isThread || (machine.concreteDepth != 0 && !machine.device)))
      unroll(loop, 0, isThread ? endless : shortLoop);
    std::optional<LoopEffect> effect;
    if (machine.isAlive()) {
      effect = rehearse(loop);
      const bool isRun = machine.path == start && isWorthRunning(loop, *effect);
      const unsigned limit = isThread ? 0 : iterationsToUnroll(loop, *effect);
      if (machine.pathSince(entry)->isExact && unroll(loop, limit,
                                                      !isRun           ? 0
                                                      : machine.device ? mostUnrolled
                                                                       : endless) != 0)
        effect.reset();
    }
    if (machine.isAlive()) {
      const Term broken = frame().jumps.broken;
      summarize(loop, effect ? *effect : rehearse(loop));
      frame().jumps.broken = broken;
    }
    --machine.loopDepth;
  }
  land(frame().jumps.broken);
  if (frame().jumps == before && halts == haltsBefore)
    machine.path = entry;
  frame().jumps.broken = outerBreaks;
}

void Executor::executeLoop(const Node *statement) {
  const bool isFor = statement->is(Kind::For);
  const Node *condition = (*statement)[statement->is(Kind::While) ? 0 : 1];
  if (isFor)
    execute((*statement)[0]);
  Term tested;
  run({statement, [&] { return tested = condition->is(Kind::Empty) ? Term(1) : test(condition); },
       [&] {
         machine.guards.push_back({condition, tested});
         execute(loopBody(statement));
       },
       [&] {
         if (isFor)
           execute((*statement)[2]);
       }});
}

void Executor::executeForEach(const Node *statement) {
  const Node *declaration = (*statement)[0];
  const Place range = placeOf((*statement)[1]);
  Place first{machine.unknown(), withoutReference(declaration->decl->type), declaration};
  Term count = machine.unknown().term;
  if (range.type->kind == Type::Kind::Array && range.type->count) {
    first = range.at(0, range.type->element);
    count = *range.type->count;
  } else if (range.type->kind == Type::Kind::Vector) {
    first = firstElementOf(machine, range);
    count = machine.load(vectorSize(range)).term;
  } else if (isReference(declaration->decl->type)) {
    machine.escape(range.address.term, !first.type->isConst);
  }

  const Place index = machine.createVariable(&sizeType, declaration);
  machine.store(index, {0});
  run({statement, [&] { return below(machine.load(index).term, count); },
       [&] {
         const Place element = first.at(machine.load(index).term * first.type->size, first.type);
         const Decl *variable = declaration->decl;
         Place own = element;
         if (!isReference(variable->type)) {
           own = machine.createVariable(variable->type, declaration, variable);
           machine.assign(own,
                          convert(machine, declaration, {read(element), element.type}, own.type));
         }
         frame().variables[variable] = own.address;
         execute(loopBody(statement));
       },
       [&] { machine.store(index, {machine.load(index).term + 1}); }});
}

} // namespace flatten::checker
