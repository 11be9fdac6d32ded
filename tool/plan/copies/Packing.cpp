// `flat[i * m + j] = h[i][j]; ... cudaMemcpy(d, flat, ...)` moves every byte twice. Where the
// scratch buffer serves nothing else, the rows are copied directly.
#include "analysis/Levels.h"
#include "analysis/Order.h"
#include "plan/copies/Copies.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

/// One statement that moves an element or a row between the table and a flat buffer.
struct Shuttle {
  const Node *statement = nullptr;
  const Node *flat = nullptr; ///< The buffer's element, or for a memcpy the pointer into it.
  Place place;                ///< The table's element, or row.
  bool packs = false;
  const Node *bytes = nullptr; ///< Of a memcpy.
};

std::optional<Transfer> deviceCopyAt(const Node *use) {
  const Node *end = vectorMethod(use->parent) == "data" ? use->parent : use;
  if (use->parent->is(Kind::Subscript) && spelledValue(use->parent->index()) == 0 &&
      use->parent->parent->is(Operator::AddressOf))
    end = use->parent->parent;
  const auto transfer = asTransfer(withCasts(end)->parent);
  return transfer && (transfer->isUpload() || transfer->isDownload()) ? transfer : std::nullopt;
}

std::vector<Shuttle> shuttlesOf(const Reading &reading, const Values *values) {
  std::vector<Shuttle> found;
  for (const ElementAccess &access : reading.usage.accesses) {
    const Node *store = access.node->parent;
    if (!store->is(Operator::Store) || runsOnDevice(store->function))
      continue;
    const bool packs = (*store)[1] == access.node;
    const Node *flat = (*store)[packs ? 0 : 1];
    if (flat->is(Kind::Subscript) && namedBy((*flat)[0]))
      found.push_back({store, flat, access.place, packs});
  }
  for (const Node *table : reading.family->mentions) {
    const Node *row = table->parent;
    if (!row->is(Kind::Subscript) || isTable(row))
      continue;
    const Node *end = withCasts(vectorMethod(row->parent) == "data" ? row->parent : row);
    if (const auto copy = asTransfer(end->parent); copy && !copy->byCuda && copy->source)
      found.push_back({copy->call,
                       withoutCasts(copy->source == end ? copy->destination : copy->source),
                       values ? placeOf(row, reading.rank, *values) : Place{}, copy->source == end,
                       copy->bytes});
  }
  llvm::erase_if(found, [](const Shuttle &shuttle) {
    const Decl *buffer = rootOf(shuttle.flat);
    return !buffer || llvm::none_of(buffer->uses,
                                    [](const Node *use) { return deviceCopyAt(use).has_value(); });
  });
  return found;
}

class PackingMatcher {
public:
  PackingMatcher(const FamilyPlan &owner, const Context &context)
      : owner(owner), context(context), values(context.values) {}

  std::optional<BulkCopy> match(const Shuttle &shuttle, const Transfer &transfer) const {
    const auto nest = nestFor(shuttle.statement, shuttle.place.subscripts, context);
    const std::optional<Site> site = siteOf(transfer.call);
    if (!nest || !site || !nest->startsAtZero() || transfer.stream ||
        transfer.isUpload() != shuttle.packs || !isStatement(shuttle.statement) ||
        !shuttle.place.whole().isInvariantIn(nest->outermost, context) ||
        scalarOf(rootOf(shuttle.flat)->type)->name != scalarOf(shuttle.place.base->type)->name)
      return std::nullopt;
    BulkCopy copy{.transfer = transfer,
                  .site = *site,
                  .nest = *nest,
                  .packing = {shuttle.statement},
                  .owner = &owner};
    const Size element{static_cast<std::int64_t>(scalarOf(shuttle.place.base->type)->size)};
    std::vector<Size> strides;
    Size total = shuttle.bytes ? values.size({shuttle.bytes}) : element;
    for (const CountedLoop &loop : llvm::reverse(nest->loops)) {
      if (loop.end.atMost || loop.end.isSizeOfNode)
        return std::nullopt;
      strides.insert(strides.begin(), total);
      total = total * sizeOf(loop.end, values);
    }
    if (values.size({transfer.bytes}) != total || !isUndisturbed(shuttle, copy) ||
        !(hasStrides(shuttle, *nest, strides, element) || countsUp(shuttle, copy)))
      return std::nullopt;
    const CopyEnd rows{&owner, shuttle.place.whole()};
    const CopyEnd device{.pointer = shuttle.packs ? transfer.destination : transfer.source};
    copy.destination = shuttle.packs ? device : rows;
    copy.source = shuttle.packs ? rows : device;
    copy.bytes = shuttle.bytes;
    return copy;
  }

private:
  bool hasStrides(const Shuttle &shuttle, const Nest &nest, llvm::ArrayRef<Size> expected,
                  const Size &element) const {
    const std::vector<std::string> keys = keysOf(shuttle.place.subscripts);
    const Node address{.kind = Kind::Unary,
                       .operation = Operator::AddressOf,
                       .op = "&",
                       .children = {shuttle.flat}};
    const auto found =
        addressOf(shuttle.bytes ? shuttle.flat : &address, keys, nest.outermost, context);
    return found && rootOf(found->base) == rootOf(shuttle.flat) && !found->base->is(Kind::Binary) &&
           llvm::equal(
               found->strides, expected, [&](const Address::Stride &stride, const Size &bytes) {
                 return stride.isUsed &&
                        values.size(stride.factors) * (stride.unit ? element : Size{}) == bytes;
               });
  }

  /// `flat[k++]`, or `flat[k]` followed by `k++`, with k starting at 0 and read nowhere else.
  bool countsUp(const Shuttle &shuttle, BulkCopy &copy) const {
    const Node *position = shuttle.bytes ? nullptr : (*shuttle.flat)[1];
    const Decl *counter =
        position && (position->is(Operator::PostIncrement) || position->is(Kind::Ref))
            ? rootOf(position)
            : nullptr;
    const Node *loop = copy.nest.outermost;
    const auto nested = [](const CountedLoop &outer, const CountedLoop &inner) {
      return !isWithin(inner.loop, outer.loop);
    };
    if (!counter || counter->kind != Decl::Kind::Local || values.of(counter).escapes ||
        llvm::any_of(copy.nest.loops, [](const CountedLoop &each) { return each.descends; }) ||
        std::ranges::adjacent_find(copy.nest.loops, nested) != copy.nest.loops.end())
      return false;
    const Node *start = values.declarationOf(counter);
    const Node *step = position->is(Kind::Unary) ? position : nullptr;
    for (const Node *use : counter->uses) {
      if (context.flow.precedesInTurn(use, loop))
        start = use->parent;
      else if (!isWithin(use, loop) || isWithin(use, position))
        continue;
      else if (step || use->parent->parent != shuttle.statement->parent ||
               !context.flow.dominates(position, use) ||
               !(use->parent->is(Operator::PostIncrement) ||
                 use->parent->is(Operator::PreIncrement)))
        return false;
      else
        copy.packing.push_back(step = use->parent);
    }
    return step && !isLiveAfter(counter, loop, context) &&
           context.flow.runsOnceAfter(start, loop) &&
           (start->is(Kind::Declare) || start->is(Operator::Store)) && !start->children.empty() &&
           spelledValue(start->children.back()) == 0 && statementOf(start)->parent == loop->parent;
  }

  /// The nest does nothing else, and nothing between it and the copy can see the rows or the sizes.
  bool isUndisturbed(const Shuttle &shuttle, const BulkCopy &copy) const {
    const Node *loop = copy.nest.outermost;
    const Node *call = copy.site.own.front();
    if (loop->parent != call->parent || !loop->parent->is(Kind::Block) ||
        !(shuttle.packs ? context.flow.runsOnceAfter(loop, call)
                        : context.flow.runsOnceAfter(call, loop)))
      return false;
    const bool doesMore = findIn(loop, [&](const Node *node) {
      return isStatement(node) && node != shuttle.statement && !node->is(Kind::Block) &&
             !isLoop(node) &&
             !(node->is(Kind::Unary) && (*node)[0]->is(Kind::Ref) && !shuttle.bytes &&
               rootOf((*shuttle.flat)[1]) == (*node)[0]->decl);
    });
    const auto [first, last] = std::minmax({indexInParent(loop), indexInParent(call)});
    const Cells &rows = owner.usage().rows;
    const auto isHarmless = [&](const Node *statement) {
      const Effects::Summary &effects = context.effects.of(statement);
      // The rows are read later than they were, or written earlier.
      if (context.effects.mayChange(effects, rows) ||
          (!shuttle.packs && context.pointsTo.mayOverlap(rows, effects.reads)))
        return false;
      if (!shuttle.packs && context.effects.mayLeaveObserved(effects))
        return false;
      const auto interferes = [&](const Node *node) {
        // `if (failed) return;` leaves the rows as they were, which an early download would not.
        const bool leaves =
            node->isAny(Kind::Return, Kind::Goto, Kind::Break, Kind::Continue, Operator::Throw);
        return !shuttle.packs && leaves && !isOnErrorPath(node, statement);
      };
      const auto staysSame = [&](const Node *operand) {
        return !operand || context.effects.isInvariant(operand, statement);
      };
      const Cells entries = context.pointsTo.targetsOf(shuttle.place.base);
      return !findIn(statement, interferes) &&
             !context.effects.mayChange(effects, context.pointsTo.reachableFrom(entries)) &&
             shuttle.place.whole().isInvariantIn(statement, context) && staysSame(shuttle.bytes) &&
             llvm::all_of(copy.nest.loops,
                          [&](const CountedLoop &each) { return staysSame(each.end.node); });
    };
    // The copy takes its operands from the loop's text.
    const auto movesAlong = [&](const Node *operand) {
      return !operand || context.scopes.meansTheSameAt(operand->range, call->location);
    };
    if (!movesAlong(shuttle.place.base) || !movesAlong(shuttle.bytes) ||
        !llvm::all_of(copy.nest.loops,
                      [&](const CountedLoop &each) { return movesAlong(each.end.node); }))
      return false;
    return !doesMore && !context.directives.mayUse(rootOf(shuttle.flat)) &&
           llvm::all_of(llvm::ArrayRef(loop->parent->children).slice(first + 1, last - first - 1),
                        isHarmless);
  }

  const FamilyPlan &owner;
  const Context &context;
  const Values &values;
};

} // namespace

bool packsByHand(const Reading &reading) { return !shuttlesOf(reading, nullptr).empty(); }

void mergePacking(Plan &plan, const Context &context) {
  llvm::MapVector<const Decl *, std::vector<std::pair<Shuttle, const FamilyPlan *>>> byBuffer;
  for (const FamilyPlan &family : plan.families)
    if (family.space == Space::Host && family.outcome != Outcome::Unchanged)
      for (Shuttle &shuttle : shuttlesOf(family.reading, &context.values))
        byBuffer[rootOf(shuttle.flat)].emplace_back(std::move(shuttle), &family);

  for (const auto &[buffer, shuttles] : byBuffer) {
    std::vector<BulkCopy> copies;
    for (const auto &[shuttle, owner] : shuttles) {
      // The copy that it serves is the buffer's next use, or for unpacking the one before.
      const auto own =
          llvm::find_if(buffer->uses, [&](const Node *use) { return isWithin(use, shuttle.flat); });
      const auto other = shuttle.packs ? own + 1 : own - (own == buffer->uses.begin() ? 0 : 1);
      const auto transfer = other == buffer->uses.end() ? std::nullopt : deviceCopyAt(*other);
      if (auto copy =
              transfer ? PackingMatcher(*owner, context).match(shuttle, *transfer) : std::nullopt)
        copies.push_back(std::move(*copy));
    }
    std::vector<const Node *> releases;
    const auto isAccounted = [&](const Node *use) {
      const Node *user = withCasts(use)->parent;
      if (const auto site = asRelease(user) ? siteOf(user) : std::nullopt) {
        llvm::append_range(releases, site->statements());
        return true;
      }
      return (accessOf(use) == Access::Assign && asAllocation(withoutCasts((*user)[1]))) ||
             llvm::any_of(copies, [&](const BulkCopy &copy) {
               return isWithin(use, copy.transfer.call) || isWithin(use, copy.packing.front());
             });
    };
    const Node *value = context.values.soleValue(buffer);
    const bool ownsMemory =
        buffer->type->kind != Type::Kind::Pointer || (value && asAllocation(withoutCasts(value)));
    if (buffer->kind != Decl::Kind::Local || buffer->type->kind == Type::Kind::Reference ||
        !ownsMemory || copies.empty() || !llvm::all_of(buffer->uses, isAccounted))
      continue;
    llvm::append_range(copies.front().packing, releases);
    llvm::append_range(plan.copies, copies);
  }
}

} // namespace flatten::plan
