// Managed memory follows page faults, a few kilobytes at a time. One block can be sent whole
// instead: to the device before a launch, and back before a host loop that sweeps it.
#include "analysis/Levels.h"
#include "analysis/Order.h"
#include "plan/tuning/Tuning.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

constexpr std::int64_t worthMoving = std::int64_t{1} << 20;
constexpr std::int64_t sweptShare = 8;

bool mayFollowLaunch(const Node *statement, const Context &context) {
  return searchThroughCallers(statement, Direction::Before, context, [&](const Node *node) {
    const bool isUnseen = !node->parent && context.calls.callbacks().contains(node->function);
    return isUnseen || context.effects.at(node).has(Role::Launches) ? ControlFlow::Verdict::Found
                                                                    : ControlFlow::Verdict::GoOn;
  });
}

/// The loop that takes the access over much of its array, if there is one.
const Node *sweepOf(const ElementAccess &access, std::int64_t bytes, const Context &context) {
  const Node *outermost = nullptr;
  std::size_t swept = 0;
  double touched = static_cast<double>(access.node->type->size);
  for (const Node *loop = enclosingLoop(access.node);
       loop && swept < access.place.subscripts.size(); loop = enclosingLoop(loop)) {
    const auto counted = asCountedLoop(loop, context);
    if (!counted || llvm::none_of(access.place.subscripts, [&](const Node *subscript) {
          return subscript && mentions(subscript, counted->index);
        }))
      continue;
    const auto count = boundsOf(counted->end, context.values);
    touched *= count ? static_cast<double>(count->high) : static_cast<double>(INT32_MAX);
    outermost = loop;
    ++swept;
  }
  const bool isSweep = swept == access.place.subscripts.size() &&
                       touched >= static_cast<double>(std::max(worthMoving, bytes / sweptShare));
  // `mask ? mask->cells[i][j] : 1` does not follow `mask` unless it may.
  if (isSweep && findIn(access.place.base, canFault)) {
    const auto nest = nestAround(statementOf(access.node), swept, context);
    if (!nest || nest->outermost != outermost ||
        isConditionalIn(access.node, loopBody(outermost)) ||
        (mayTrap(access.place.base, *nest) &&
         !mentions(outermost->condition(), rootOf(access.place.base))))
      return nullptr;
  }
  return isSweep && !context.effects.of(outermost).has(Role::Cuda) &&
                 access.place.whole().isInvariantIn(outermost, context)
             ? outermost
             : nullptr;
}

/// Where the host is done with the array, so that it travels while the host prepares the launch.
const Node *earliestPlaceFor(const Node *launch, const Node *array, const FamilyPlan &family,
                             const Context &context) {
  const auto &slots = family.family().slots;
  const bool isPrivate =
      array->is(Kind::Ref) && llvm::none_of(slots, [](const Decl *slot) {
        return slot->kind == Decl::Kind::Field || slot->kind == Decl::Kind::Global;
      });
  const auto concernsHost = [&](const Node *node) {
    const Node *user = withCasts(node)->parent;
    return node->is(Kind::Label) || node->is(Kind::Case) || node->is(Kind::Lambda) ||
           (node->is(Kind::Declare) && llvm::is_contained(slots, node->decl)) ||
           (node->is(Kind::Ref) && llvm::is_contained(slots, node->decl) &&
            !user->is(Kind::Launch) && !hasRole(user, Role::Swaps));
  };
  const Node *place = launch;
  while (isPrivate && isStatement(place) &&
         !context.effects.of(launch->function->body).has(Role::ChangesDevice)) {
    const Node *block = place->parent->is(Kind::Block) ? place->parent : nullptr;
    const Node *earlier = block && indexInParent(place) > 0 ? (*block)[indexInParent(place) - 1]
                                                            : (block ? block : place)->parent;
    const bool isSibling = earlier && earlier->parent == block;
    if (!earlier || (!isSibling && !isLoop(earlier)) || statementOf(earlier) != earlier ||
        findIn(earlier, concernsHost))
      break;
    place = earlier;
  }
  return place;
}

} // namespace

void planMigrations(FamilyPlan &family, Plan &plan, const Context &context) {
  const Usage &usage = family.usage();
  family.isFilledByHost =
      family.hostSweeps.empty() &&
      (usage.writesThroughRows || llvm::any_of(usage.accesses, [](const ElementAccess &access) {
         return access.writes &&
                (!runsOnDevice(access.node->function) || access.node->function->onHost);
       }));
  const auto bytes = arrayBytes(family, context.values);
  if (family.blocks.empty() || (bytes && bytes->high < worthMoving))
    return;
  llvm::MapVector<std::pair<const Node *, unsigned>, Migration> hints;
  const auto add = [&](const Node *before, const Node *array, bool toDevice) {
    if (!before->range || !array->range || !isStatement(before) || runsOnDevice(before->function))
      return;
    Migration &hint =
        hints.try_emplace({before, toDevice}, Migration{before, {}, toDevice, &family})
            .first->second;
    if (llvm::none_of(hint.arrays, [&](const Node *known) { return keyOf(known) == keyOf(array); }))
      hint.arrays.push_back(array);
  };
  for (const Node *table : family.family().mentions)
    if (const Node *launch = withCasts(table)->parent; launch->is(Kind::Launch) && isPure(table) &&
                                                       !table->is(Kind::Cast) &&
                                                       depthOf(table) == family.reading.rank)
      add(earliestPlaceFor(launch, table, family, context), table, true);
  for (const ElementAccess &access : usage.accesses)
    if (const Node *loop = sweepOf(access, bytes ? bytes->low : 0, context);
        loop && family.hostSweeps.empty() && access.place.whole().depth() == family.reading.rank &&
        mayFollowLaunch(loop, context))
      add(loop, access.place.base, false);
  llvm::append_range(plan.migrations, llvm::make_second_range(hints));
}

} // namespace flatten::plan
