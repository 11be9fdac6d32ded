#include "analysis/Lanes.h"
#include "analysis/Levels.h"
#include "analysis/Order.h"
#include "plan/tuning/Tuning.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

/// Below this an array lives in the caches, and a transposing copy costs more than it gains.
constexpr std::int64_t smallArray = std::int64_t{256} << 10;
/// The first transposing copy sets up for about a millisecond.
constexpr std::int64_t smallForOneLaunch = std::int64_t{8} << 20;
constexpr std::int64_t shortLoop = 32;
constexpr double tripsPerLoop = 8;
constexpr std::int64_t fewLanes = 4;

double weightOf(const Node *access) {
  double weight = 1;
  for (const Node *loop = enclosingLoop(access); loop; loop = enclosingLoop(loop))
    weight *= tripsPerLoop;
  return weight;
}

/// With blocks this narrow, a warp spans threadIdx.y and the estimate says nothing.
bool hasNarrowBlocks(const Decl *kernel, const Values &values) {
  return llvm::any_of(kernel->uses, [&](const Node *launch) {
    const Node *shape = launch->is(Kind::Launch) ? launch->block() : nullptr;
    // `dim3 block; block.x = 32;`
    if (const Decl *variable = shape && !shape->type->fields.empty() ? namedBy(shape) : nullptr)
      for (const Node *use : variable->uses)
        if (const Node *field = use->parent; field->is(Kind::Member) && field->decl->name == "x" &&
                                             accessOf(field) == Access::Assign)
          shape = field->parent->rhs();
    while (shape && (shape = values.resolved(shape))->is(Kind::Construct) &&
           !shape->children.empty())
      shape = shape->argument(0);
    const auto width = shape ? values.bounds(shape) : std::nullopt;
    return width && width->high < fewLanes;
  });
}

/// A thread that stores along its row waits for each store before its next load, unless nvcc knows
/// that they differ. In a row, at least the cache line is at hand.
bool needsItsCacheLine(const ElementAccess &store, const FamilyPlan &family, const Plan &plan,
                       const Context &context) {
  const Node *loop = enclosingLoop(store.node);
  const auto counted = asCountedLoop(loop, context);
  const auto trips = counted ? boundsOf(counted->end, context.values) : std::nullopt;
  const Decl *parameter = store.place.variable();
  const auto loadsSameArray = [&](const ElementAccess &other) {
    return isWithin(other.node, loop) && other.place.variable() == parameter &&
           accessOf(other.node) != Access::Assign;
  };
  return !(trips && trips->high <= shortLoop) &&
         (llvm::any_of(family.usage().accesses, loadsSameArray) ||
          llvm::none_of(plan.unaliased,
                        [&](const auto &entry) { return entry.parameter == parameter; }));
}

bool isOnlyCopiedWhole(const FamilyPlan &family, const Plan &plan) {
  const auto isWhole = [&](const CopyEnd &end) {
    return end.owner == &family && end.rows.depth() == family.reading.rank;
  };
  return llvm::all_of(family.usage().transfers, [&](const Node *call) {
    return llvm::any_of(plan.copies, [&](const BulkCopy &copy) {
      return copy.transfer.call == call && !copy.transfer.stream &&
             (isWhole(copy.destination) || (copy.source && isWhole(*copy.source)));
    });
  });
}

/// Why the rows must stay rows; empty if they need not.
std::string_view needForRows(const FamilyPlan &family, const Plan &plan) {
  const Usage &usage = family.usage();
  const unsigned rank = family.reading.rank;
  const auto isPlane = [&](const Decl *slot) {
    return depthOf(slot->type) < rank &&
           llvm::none_of(
               family.aliases, [&](const Alias &alias) { return alias.variable == slot; });
  };
  if (usage.hasRowPointers || usage.hasArithmetic || usage.rowsOutliveUse ||
      !family.renumberings.empty() || !family.rowReleases.empty() || !family.faults.empty() ||
      llvm::any_of(family.family().slots, isPlane) ||
      llvm::any_of(family.releases,
                   [&](const BlockRelease &release) { return release.target.depth() < rank; }))
    return "the program uses pointers to its rows";
  if (!isOnlyCopiedWhole(family, plan))
    return "some of its rows are copied one by one";
  if (llvm::any_of(family.blocks, [](const Block &block) {
        return block.width.variesWith || block.operation.allocation->space == Space::Host ||
               block.operation.allocation->space == Space::Pinned;
      }))
    return "it shares its type with host or uneven arrays";
  return {};
}

} // namespace

void chooseLayout(FamilyPlan &family, const Plan &plan, const Context &context) {
  const unsigned rank = family.reading.rank;
  Layout &layout = family.layout;
  Lanes lanes(context.values);
  std::vector<double> scores(rank);
  bool storesAlongRows = false;
  bool isRepeatedOnDevice = false;

  for (const ElementAccess &access : family.usage().accesses) {
    const Decl *function = access.node->function;
    const auto &subscripts = access.place.subscripts;
    if (!runsOnDevice(function) || subscripts.size() != rank ||
        (function->isKernel && hasNarrowBlocks(function, context.values)))
      continue;
    const auto follows = [&](const Node *subscript) {
      return subscript && lanes.follows(subscript);
    };
    const auto last = llvm::find_if(llvm::reverse(subscripts), follows);
    if (last == subscripts.rend())
      continue;
    scores[subscripts.rend() - last - 1] += weightOf(access.node);
    const Node *loop = enclosingLoop(access.node);
    const bool walksRow = loop && subscripts.back() && !follows(subscripts.back()) &&
                          !context.effects.isInvariant(subscripts.back(), loop);

    storesAlongRows |=
        access.writes && walksRow && needsItsCacheLine(access, family, plan, context);
    isRepeatedOnDevice = isRepeatedOnDevice || isInSomeLoop(function->body, context);
  }
  const auto best = static_cast<unsigned>(llvm::max_element(scores) - scores.begin());
  const auto bytes = arrayBytes(family, context.values);
  const std::optional<BlockUses> blocks = exclusiveBlockUses(family, context);
  const auto sweeps = findHostSweeps(family, context);
  if (scores[best] <= 2 * scores.back())
    layout.why = "threads do not favour another subscript";
  else if (bytes && bytes->high < (isRepeatedOnDevice ? smallArray : smallForOneLaunch))
    layout.why = "it is too small to gain from transposing";
  else if (const std::string_view need = needForRows(family, plan); !need.empty())
    layout.why = need;
  else if (!blocks || llvm::any_of(plan.copies, [&](const BulkCopy &copy) {
             return llvm::is_contained(blocks->copies, copy.transfer.call);
           }))
    layout.why = "its block is also used as a flat buffer";
  else if (storesAlongRows)
    layout.why = "each thread updates a row of its own";
  else if (!sweeps || (!sweeps->empty() && !isRepeatedOnDevice))
    layout.why = "host loops would lose more than its kernels gain";
  if (!layout.why.empty()) {
    // Aligned rows make scattered accesses collide in the caches.
    layout.isDense |= scores[best] > 2 * scores.back();
    return;
  }
  layout.innermost = best;
  family.hostSweeps = *sweeps;
  layout.why = "threadIdx.x drives subscript " + std::to_string(best + 1);
  family.transposedBlocks = *blocks;
}

} // namespace flatten::plan
