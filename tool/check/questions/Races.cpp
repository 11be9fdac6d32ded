// Does one thread read an element that another writes, with no barrier between them?
//
// Left out are the races that programs have on purpose: within a warp, on `volatile` memory, on a
// flag, in a search that converges, and a look at what others update with atomics.
#include "check/execute/Memory.h"
#include "check/questions/Explanation.h"
#include "facts/Tree.h"

namespace flatten::checker {
namespace {

constexpr const char *name = "race";
constexpr unsigned mostQuestionsPerLaunch = 200;

bool isTested(const Node *node) {
  const Node *user = withCasts(node)->parent;
  return user->isAny(Operator::Not, Operator::And, Operator::Or, Operator::Equal,
                     Operator::NotEqual) ||
         (user->isAny(Node::Kind::If, Node::Kind::While, Node::Kind::Conditional) &&
          user->condition() == withCasts(node));
}

bool storesLiteral(const Access &write) {
  const Node *store = write.node->parent;
  return store->is(Operator::Store) && (store->rhs()->constant || store->rhs()->floating);
}

/// It stores the least or the greatest of the old value and another.
bool keepsExtreme(const Access &write) {
  const Node *store = write.node->parent;
  if (!store->is(Operator::Store) || !write.node->range)
    return false;
  const Node *value = withoutCasts(store->rhs());
  const llvm::StringRef callee =
      value->is(Kind::Call) && value->decl ? value->decl->name.c_str() : "";
  const bool chooses = value->is(Kind::Conditional) || callee.contains_insensitive("min") ||
                       callee.contains_insensitive("max");
  return chooses && llvm::any_of(value->children, [&](const Node *operand) {
           return operand->range && operand->range.text() == write.node->range.text();
         });
}

/// Whether the order of the two decides a result. The first writes.
bool isHarmful(const Access &write, const Access &other) {
  if (write.type->isVolatile || other.type->isVolatile || write.mayHaveWaited ||
      other.mayHaveWaited)
    return false;
  // `Body other = bodies[j];` may use only the members that no thread changes.
  const auto isWholeRecord = [&](const Access &access) {
    return isAggregate(access.type) && (!access.type->isLibrary || write.bytes() != other.bytes());
  };
  if (isWholeRecord(write) || isWholeRecord(other))
    return false;
  // `atomicAdd(&bins[k], 1); out[t] = bins[t];`, but not `if (x > *most) atomicMax(most, x);`
  if (write.kind == Access::Kind::Atomic)
    return other.kind == Access::Kind::Read && write.target.object->space == Space::Shared &&
           precedes(write.node, other.node) && !enclosingLoop(other.node);
  // `if (!visited[k]) visited[k] = true;`
  if (other.kind == Access::Kind::Read && storesLiteral(write) && isTested(other.node))
    return false;
  // `d[i][j] = min(d[i][j], d[i][k] + d[k][j]);` gets there in any order.
  if (other.kind == Access::Kind::Read && write.target.object->isGlobalMemory() &&
      keepsExtreme(write))
    return false;
  // `a[i] = a[i];`
  const Term &stored = write.stored;
  return other.kind != Access::Kind::Write &&
         !(stored.is(Op::Loaded) && stored[0] == write.target.object->id &&
           stored[1] == write.target.position);
}

const BarrierLoop *barrierLoopOf(const KernelRun &run, const Term &counter, unsigned phase) {
  const auto found = llvm::find_if(run.barrierLoops, [&](const BarrierLoop &loop) {
    return loop.counter == counter && loop.firstPhase <= phase && phase <= loop.lastPhase;
  });
  return found == run.barrierLoops.end() ? nullptr : &*found;
}

/// Whether no barrier of the block lies between the accesses. The second is made by the twin.
Term sharePhase(const KernelRun &run, const Access &first, const Access &second,
                const Substitution &twins) {
  const auto hasCounter = [](const Access &access, const Term &counter) {
    return llvm::any_of(access.counters,
                        [&](const Counter &own) { return own.variable == counter; });
  };
  bool meets = first.blockPhase == second.blockPhase;
  // The first iteration meets what is before the loop, and the last what is after it.
  const auto meetsOutside = [&](const BarrierLoop &loop, const Term &counter, const Access &inside,
                                const Access &outside) {
    if (!meets && loop.iterations && inside.blockPhase == loop.lastPhase &&
        outside.blockPhase == loop.lastPhase + 1) {
      meets = true;
      return equal(counter + 1, *loop.iterations);
    }
    return inside.blockPhase == loop.firstPhase ? equal(counter, 0) : Term(0);
  };
  Term holds = 1;
  for (const Counter &counter : first.counters) {
    const Term &mine = counter.variable;
    const BarrierLoop *loop = barrierLoopOf(run, mine, first.blockPhase);
    if (!loop)
      continue;
    const Term theirs = substitute(mine, twins);
    const auto wraps = [&](const Access &end, const Access &start) {
      return !meets && end.blockPhase == loop->lastPhase && start.blockPhase == loop->firstPhase;
    };
    if (!hasCounter(second, mine)) {
      holds = holds && meetsOutside(*loop, mine, first, second);
    } else if (wraps(first, second) || wraps(second, first)) {
      holds = holds && equal(theirs - mine, wraps(first, second) ? 1 : -1);
      meets = true;
    } else {
      holds = holds && equal(mine, theirs);
    }
  }
  for (const Counter &counter : second.counters)
    if (const BarrierLoop *loop = barrierLoopOf(run, counter.variable, second.blockPhase);
        loop && !hasCounter(first, counter.variable))
      holds = holds && substitute(meetsOutside(*loop, counter.variable, second, first), twins);
  return meets ? holds : 0;
}

Substitution secondThread(const KernelRun &run, const Access &access) {
  std::vector<Term> variables(run.threadIndex.begin(), run.threadIndex.end());
  if (access.target.object->space != Space::Shared)
    llvm::append_range(variables, run.blockIndex);
  for (const Counter &counter : access.counters)
    variables.push_back(counter.variable);
  return twinsOf(variables);
}

Term meet(const Access &first, const Access &second, const Substitution &twins) {
  const Term distance = substitute(second.target.position, twins) - first.target.position;
  return first.when && substitute(second.when, twins) && below(distance, first.bytes()) &&
         below(-distance, second.bytes());
}

/// `size = n;` in every thread, or a halo that each neighbour loads: the reader needs no other.
bool isWrittenByMany(Inquiry &inquiry, const KernelRun &run, const Access &write) {
  const Substitution twins = secondThread(run, write);
  return write.kind == Access::Kind::Write &&
         !inquiry.solver.isImpossible(
             meet(write, write, twins) &&
             (!allEqual(run.blockIndex, twins) ||
              (!allEqual(run.threadIndex, twins) && sharePhase(run, write, write, twins))));
}

/// `tile[t + 1] = in[i + 1]; x = tile[t + 1];`
bool readsOwnStore(const KernelRun &run, const Access &read) {
  return llvm::any_of(llvm::ArrayRef(run.accesses.data(), &read), [&](const Access &own) {
    return own.kind == Access::Kind::Write && own.target.object == read.target.object &&
           own.target.position == read.target.position && own.blockPhase == read.blockPhase &&
           beyond(own.when, read.when) == 1;
  });
}

void report(Inquiry &inquiry, const Launch &launch, const Witness &witness, const Access &write,
            const std::string &writer, const Access &other, const std::string &reader,
            bool inOneBlock) {
  const std::string element = elementOf(launch, write, witness);
  Explanation(inquiry, witness, name, other.node,
              llvm::formatv("{0} {1} {2} while {3} writes it; {4}", reader,
                            other.writes() ? "updates" : "reads", element, writer,
                            inOneBlock ? "no barrier lies between them"
                                       : "nothing orders two blocks of one launch"))
      .note(write.node->location, "the write is here")
      .report(launch, write);
}

bool race(Inquiry &inquiry, const Launch &launch, const Access &write, const Access &other,
          unsigned &questions) {
  const KernelRun &run = *launch.run;
  const Substitution twins = secondThread(run, other);
  const Term inOneBlock = allEqual(run.blockIndex, twins);
  const Term unordered = !inOneBlock || (sharePhase(run, write, other, twins) &&
                                         !allEqual(warpOf(launch, run.threadIndex), twins));
  const Term fault = unordered == 0 ? unordered : meet(write, other, twins) && unordered;
  questions += fault == 0 ? 0 : 1;
  const auto witness = inquiry.solver.witnessOf(fault);
  if (!witness || isWrittenByMany(inquiry, run, write) || readsOwnStore(run, other))
    return false;
  report(inquiry, launch, *witness, write, threadOf(launch, run, *witness), other,
         threadOf(launch, run, *witness, twins), (*witness)(inOneBlock) == 1);
  return true;
}

/// `if (level[j] < 0) level[j] = next;` or `p[i] = p[p[i]];`: algorithms on graphs that steer by
/// the array which they update are made to take an old value or a new one.
bool steersItself(const KernelRun &run, const Object *object) {
  bool steers = false;
  for (const Access &access : run.accesses)
    if (access.target.object == object)
      for (const Term &term : {access.when, access.target.position})
        forEachSubterm(term, [&](const Term &part) {
          steers |= part.is(Op::Loaded) && part[0] == object->id;
          return !part->isKnown;
        });
  return steers && object->isGlobalMemory();
}

/// Two stores by different threads, on real data.
void reportCollision(Inquiry &inquiry, const Launch &launch, const Deed &first,
                     const Deed &second) {
  const Access &a = first.access;
  const Access &b = second.access;
  const bool inOneWarp = first.blockIndex == second.blockIndex &&
                         warpOf(launch, first.threadIndex) == warpOf(launch, second.threadIndex);
  const bool isInStep = a.phase != b.phase || a.type->isVolatile ||
                        (a.node != b.node && a.target.object->space == Space::Shared);
  const bool mayBeLocked = launch.run->ordersThreads && (a.mayHaveWaited || b.mayHaveWaited);
  if (mayBeLocked || !a.stored.constant() || !b.stored.constant() || (inOneWarp && isInStep) ||
      !inquiry.isNews("write-collision", a.node, launch.node, a.target.object))
    return;
  Explanation explanation(inquiry, {}, "write-collision", a.node,
                          llvm::formatv("{0} and {1} both write {2}, with {3} and {4}",
                                        threadOf(launch, first), threadOf(launch, second),
                                        elementOf(launch, a, {}), a.stored->value,
                                        b.stored->value));
  if (a.node != b.node)
    explanation.note(b.node->location, "the other write is here");
  explanation.report(launch, a);
}

} // namespace

void checkRaces(Inquiry &inquiry, const Launch &launch) {
  if (!launch.run)
    return;
  const auto regionOf = [](const Access &access) {
    return Region::of(access.target.position, access.bytes(), access.when);
  };
  unsigned questions = 0;
  for (const Access &write : launch.run->accesses) {
    const Object *object = write.target.object;
    if (!write.writes() || object->space == Space::Private || !write.target.position->isExact)
      continue;
    const Region written = regionOf(write);
    for (const Access &other : launch.run->accesses) {
      if (questions == mostQuestionsPerLaunch)
        return;
      // `a[i] += x` races only where the store collides with itself.
      if (other.target.object != object || !other.target.position->isExact ||
          (other.target.position == write.target.position && other.when == write.when) ||
          !isHarmful(write, other) || !written.overlaps(regionOf(other)) ||
          !inquiry.isNews(name, other.node, launch.node, object))
        continue;
      if (race(inquiry, launch, write, other, questions))
        return;
    }
  }
}

void checkReplay(Inquiry &inquiry, const Launch &launch) {
  for (const Deed &deed : launch.replay.overruns) {
    Launch alone = launch;
    alone.run = KernelRun{deed.blockIndex, deed.threadIndex};
    checkBounds(inquiry, alone, deed.access);
  }
  for (const auto &[first, second] : launch.replay.conflicts)
    if (first.access.kind == Access::Kind::Write && second.access.kind == Access::Kind::Write)
      reportCollision(inquiry, launch, first, second);
  for (const auto &[first, second] : launch.replay.conflicts) {
    const bool firstWrites =
        first.access.kind == Access::Kind::Write || second.access.kind == Access::Kind::Read;
    const Deed &writer = firstWrites ? first : second;
    const Deed &other = firstWrites ? second : first;
    const bool inOneBlock = writer.blockIndex == other.blockIndex;
    if (isHarmful(writer.access, other.access) &&
        !steersItself(*launch.run, writer.access.target.object) &&
        !(inOneBlock && warpOf(launch, writer.threadIndex) == warpOf(launch, other.threadIndex)) &&
        inquiry.isNews(name, other.access.node, launch.node, writer.access.target.object))
      report(inquiry, launch, {}, writer.access, threadOf(launch, writer), other.access,
             threadOf(launch, other), inOneBlock);
  }
}

} // namespace flatten::checker
