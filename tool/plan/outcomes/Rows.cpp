#include "plan/outcomes/Rows.h"

#include "analysis/Levels.h"
#include "facts/Tokens.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

/// Moving a statement past `#ifdef` would change when it is compiled.
bool crossesDirective(const Nest &nest, const Node *statement) {
  const Range &loop = nest.outermost->location;
  const Range &inner = statement->location;
  return loop.file != inner.file ||
         (loop.begin < inner.begin &&
          llvm::StringRef(Range{loop.file, loop.begin, inner.begin}.text()).contains("#if"));
}

MaybeBlocker hoistWidth(Width &width, const Nest &nest, const Node *call, const Context &context) {
  const Node *loop = nest.outermost;
  for (const Node *&factor : width.factors) {
    factor = seenFromOutside(factor, loop, context);
    if (context.effects.isInvariant(factor, loop))
      continue;
    const CountedLoop &only = nest.loops.front();
    if (nest.loops.size() > 1 || only.end.isSizeOfNode ||
        !context.effects.isInvariant(factor, loop, only.index))
      return Blocker{Reason::ImpureWidth, call->location};
    if (!factor->constant) // sizeof t[i]
      width.variesWith = only.index;
  }
  return std::nullopt;
}

/// A loop that frees what it makes holds one row at a time, and one that reads the old rows while
/// it makes new ones needs them until then.
bool needsOldRows(const Block &block, const Reading &reading) {
  const Node *loop = block.nest.outermost;
  const std::string table = block.target.whole().key();
  const bool frees = llvm::any_of(reading.operations, [&](const Operation &other) {
    return other.is(Op::FreeRow) && isWithin(other.node, loop) &&
           !isOnErrorPath(other.node, loop) && other.target.whole().key() == table;
  });
  const bool freesAlias = llvm::any_of(reading.usage.indirectFrees, [&](const Node *call) {
    return isWithin(call, loop) && !isOnErrorPath(call, loop);
  });
  return frees || freesAlias || readsTableFirst(loop, block.operation, reading);
}

/// Whether the checks in the first turn still see the status of a call ahead of the loop.
bool keepsStatusInLoop(const Block &block) {
  const Decl *status = block.site.status;
  return status && status->kind == Decl::Kind::Local && block.nest.loops.size() == 1 &&
         llvm::StringRef(status->type->name).contains("cudaError") &&
         llvm::none_of(status->uses, [&](const Node *use) {
           if (!isWithin(use, block.nest.outermost) || block.site.holds(use))
             return false;
           // Any other failure must end the loop, or the next turn would take it for this one's.
           const Node *call =
               accessOf(use) == Access::Assign ? findIn(use->parent, isCudaCall) : nullptr;
           const std::optional<Site> other = call ? siteOf(call) : std::nullopt;
           return precedes(use, block.site.own.front()) ||
                  (accessOf(use) != Access::Read &&
                   !(other && llvm::any_of(other->checks, jumpsOut)));
         });
}

} // namespace

bool readsTableFirst(const Node *loop, const Operation &store, const Reading &reading) {
  const std::string table = store.target.whole().key();
  const auto isInOperation = [&](const Node *node) {
    return llvm::any_of(reading.operations, [&](const Operation &other) {
      const bool readsNoRow = other.is(Op::MakeTable) || other.is(Op::ClearTable) ||
                              (other.is(Op::SetEntry) && other.target.base == node);
      const std::optional<Site> site =
          readsNoRow && other.node->function == node->function ? siteOf(other) : std::nullopt;
      return site && site->holds(node);
    });
  };
  return findIn(loopBody(loop), [&](const Node *node) {
    return precedes(node, store.store ? store.store : store.node) && isTable(node) &&
           keyOf(node) == table && !isUnevaluated(node) && !isInOperation(node);
  });
}

const Operation *creationOf(const Place &place, const Node *at, const Reading &reading) {
  const std::string key = place.key();
  for (const Operation &operation : llvm::reverse(reading.operations))
    if (operation.is(Op::MakeTable) && operation.node->function == at->function &&
        precedes(operation.node, at) && operation.target.key() == key)
      return dominates(operation.node, at) ? &operation : nullptr;
  return nullptr;
}

Width widthOf(const Allocation &allocation, const Type *element) {
  Width width{allocation.size, !allocation.countsElements && element->size != 1};
  const auto isElementSize = [&](const Node *factor) {
    return factor->is(Kind::SizeOf) && factor->operandType->name == element->name;
  };
  // Without a leading sizeof, a product of ints could overflow where it did not before.
  const auto size = llvm::find_if(width.factors, isElementSize);
  const bool isWhole = llvm::all_of(
      width.factors, [](const Node *factor) { return factor->type->kind == Type::Kind::Integer; });
  if (!allocation.countsElements && isWhole && size != width.factors.end() &&
      (width.factors.size() <= 2 || size + 1 == width.factors.end())) {
    width.factors.erase(size);
    width.inBytes = false;
  }
  return width;
}

MaybeBlocker placeBlock(Block &block, const Place &rows, std::size_t subscripts,
                        const Reading &reading, const Context &context) {
  const Operation &operation = block.operation;
  const Allocation &allocation = *operation.allocation;
  const Range where = allocation.call->location;
  const Type *element = elementOf(operation.target.base->type);
  if (runsOnDevice(operation.node->function))
    return Blocker{Reason::AllocatedInKernel, where};
  if (!usesStandardAllocator(allocation, context.program))
    return Blocker{Reason::NontrivialElements, where};
  if (!allocation.isPlain)
    return Blocker{Reason::UnusualAllocation, where};
  const std::optional<Site> site = siteOf(operation);
  if (!site)
    return Blocker{Reason::BusyErrorCheck, where};
  block.site = *site;
  block.target = rows.above(subscripts);

  const Node *statement = statementOf(operation.node);
  const auto indices = llvm::ArrayRef(rows.subscripts).take_back(subscripts);
  std::optional<Nest> nest = nestFor(statement, indices, context, EarlyExits::AnyReturn);
  if (!nest || crossesDirective(*nest, statement))
    return Blocker{Reason::IrregularLoop, where};
  // A loop that may return early can have a bound that no memory would hold.
  const Operation *creation = creationOf(block.target, nest->outermost, reading);
  const bool fillsTable = creation && entriesOf(*creation, context.values) ==
                                          sizeOf(nest->loops.front().end, context.values);
  if (!fillsTable && !nestFor(statement, indices, context, EarlyExits::BreakOnError))
    return Blocker{Reason::IrregularLoop, where};
  block.nest = std::move(*nest);
  if (!block.target.isInvariantIn(block.nest.outermost, context) || needsOldRows(block, reading))
    return Blocker{Reason::IrregularLoop, where};

  if (!canLeave(block.site, block.nest, context)) {
    // The checks of a failed malloc still work where they are, since the first row is null.
    block.site.checks.clear();
    if ((allocation.destination && !keepsStatusInLoop(block)) ||
        !canLeave(block.site, block.nest, context))
      return Blocker{Reason::BusyErrorCheck, where};
  }
  block.width = widthOf(allocation, element);
  return hoistWidth(block.width, block.nest, allocation.call, context);
}

const Node *withNullGuard(const Node *statement) {
  const Node *branch = statement->parent->is(Kind::Block) ? statement->parent : statement;
  const Node *guard = branch->parent;
  if (!guard || !guard->is(Kind::If) || (*guard)[1] != branch || !(*guard)[2]->is(Kind::Empty))
    return statement;
  const Node *test = (*guard)[0];
  const Node *row =
      test->is(Operator::NotEqual) ? (*test)[(*test)[0]->is(Kind::Null) ? 1 : 0] : test;
  const bool testsTheRow =
      depthOf(row) > 0 && nullTestOf(row) == test && findIn(branch, [&](const Node *node) {
        const auto release = asRelease(node);
        return release && keyOf(release->pointer) == keyOf(row);
      });
  return testsTheRow ? guard : statement;
}

std::optional<BlockRelease> releaseOf(const Node *call, const Place &row, std::size_t deepest,
                                      const FamilyPlan &plan, const Context &context) {
  const std::optional<Site> site = siteOf(call);
  if (!site)
    return std::nullopt;
  const Node *statement = withNullGuard(site->own.front());
  for (std::size_t count = std::min(deepest, row.subscripts.size()); count > 0; --count) {
    const auto nest = nestFor(statement, llvm::ArrayRef(row.subscripts).take_back(count), context);
    if (!nest || crossesDirective(*nest, statement) || !canLeave(*site, *nest, context) ||
        !row.above(count).isInvariantIn(nest->outermost, context))
      continue;
    const auto startsAlike = [&](const Block &block) {
      return llvm::equal(llvm::ArrayRef(block.nest.loops).take_back(count), nest->loops,
                         [&](const CountedLoop &made, const CountedLoop &freed) {
                           return sizeOf(made.first, context.values) ==
                                  sizeOf(freed.first, context.values);
                         });
    };
    if (llvm::all_of(plan.blocks, startsAlike))
      return BlockRelease{*site, *nest, row.above(count)};
  }
  return std::nullopt;
}

std::vector<std::pair<const Node *, Place>> rowReleasesOf(const FamilyPlan &plan,
                                                          const Context &context) {
  const Reading &reading = plan.reading;
  std::vector<std::pair<const Node *, Place>> result;
  const auto add = [&](const Node *call, const Place &row) {
    result.emplace_back(call, withoutAliases(row, plan.aliases, reading.rank, context));
  };
  for (const Operation &operation : reading.operations)
    if (operation.is(Op::FreeRow))
      add(operation.node, operation.target);
  for (const Node *call : reading.usage.indirectFrees)
    add(call, {withoutCasts(asRelease(call)->pointer)});
  return result;
}

} // namespace flatten::plan
