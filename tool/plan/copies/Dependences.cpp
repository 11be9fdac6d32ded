// Taking a copy out of its loop reorders it with all else that the loop does. That is harmless if
// whatever shares memory with it touches only the same row, and stays on its side of the copy.
#include "analysis/Levels.h"
#include "plan/copies/Copies.h"
#include "plan/outcomes/Adoption.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

enum class Side : std::uint8_t { Host, Device, Either };

/// Memory that a node reads or writes.
struct Touch {
  const Node *node = nullptr;
  bool writes = false;
  Side side = Side::Either;
  const FamilyPlan *owner = nullptr;
  Place row;
  const Decl *object = nullptr;  ///< A named array, or a pointer that holds one allocation.
  const Type *element = nullptr; ///< Null for any.
};

/// Its rows may lie in memory that has other names too.
bool isLoose(const FamilyPlan &family) {
  return family.outcome == Outcome::Unchanged || !family.flatBlocks.empty() ||
         (family.outcome == Outcome::Packed && !hasVectorRows(family.family().slots[0]->type) &&
          (family.reading.has(Op::SetEntry) || !family.reading.has(Op::MakeRow))) ||
         family.adoptsBlock();
}

bool mayOverlap(const Touch &a, const Touch &b) {
  if (a.side != b.side && a.side != Side::Either && b.side != Side::Either)
    return false;
  if (a.element && b.element && a.element->size > 1 && b.element->size > 1 &&
      a.element->name != b.element->name && a.element->fields.empty() && b.element->fields.empty())
    return false;
  if (a.owner && b.owner)
    return a.owner == b.owner || (isLoose(*a.owner) && isLoose(*b.owner));
  if (a.owner || b.owner) {
    const Touch &rows = a.owner ? a : b;
    const Touch &flat = a.owner ? b : a;
    // A record of another type lies in the rows only if they were cast to it.
    const Type *element = scalarOf(rows.owner->family().slots.front()->type);
    if (flat.element && !flat.element->fields.empty() && element->fields.empty() &&
        !rows.owner->usage().needsAlignment)
      return false;
    return isLoose(*rows.owner) ||
           (!flat.object && (!flat.element || rows.owner->usage().hasRowPointers));
  }
  return !a.object || !b.object || a.object == b.object;
}

/// Two tables of a family are the same array or have no row in common.
bool isSameRow(const Touch &a, const Touch &b, std::size_t count) {
  if (!a.owner || a.owner != b.owner || isLoose(*a.owner) || a.row.subscripts.size() < count)
    return false;
  const Usage &usage = a.owner->usage();
  if ((usage.hasArithmetic || usage.isPermuted) && a.row.key() != b.row.key())
    return false;
  return llvm::equal(
      llvm::ArrayRef(a.row.subscripts).take_back(count),
      llvm::ArrayRef(b.row.subscripts).take_back(count),
      [](const Node *x, const Node *y) { return x && indexVariable(x) == indexVariable(y); });
}

class LoopSurvey {
public:
  LoopSurvey(const Node *loop, const Plan &plan, const Families &families, const Context &context)
      : loop(loop), plan(plan), families(families), context(context) {
    visit(loopBody(loop));
  }

  std::vector<Touch> touches;
  std::vector<Transfer> transfers;
  std::vector<const Rebinding *> rebindings;
  bool isOpaque = false;

private:
  Touch touchAt(const Node *pointer, const Node *node, bool writes, Side side) const {
    Touch touch{node, writes, side};
    const Node *start = withoutCasts(pointer);
    while (start->is(Operator::AddressOf) ||
           (start->is(Kind::Binary) && (*start)[0]->type->element) ||
           (start->is(Kind::Subscript) && depthOf((*start)[0]) < 2) || !vectorMethod(start).empty())
      start = withoutCasts((*start)[0]);
    if (start->type->element && scalarOf(start->type)->kind != Type::Kind::Void)
      touch.element = scalarOf(start->type);
    for (const FamilyPlan &family : plan.families) {
      const bool mayBeOurs = start->is(Kind::Ref) && !isTable(start)
                                 ? family.usage().hasRowPointers || !family.aliases.empty()
                                 : families.of(start) == &family.family();
      if (!mayBeOurs)
        continue;
      const unsigned rank = family.reading.rank;
      Place row =
          withoutAliases(placeOf(start, rank, context.values), family.aliases, rank, context);
      if (families.of(slotOf(row.base)) != &family.family())
        continue;
      touch.owner = &family;
      touch.row = row.depth() == 1 ? row : Place{row.base};
      if (family.space == Space::Managed || family.space == Space::Pinned)
        touch.side = Side::Either;
      return touch;
    }
    const Decl *named = start->is(Kind::Ref) ? start->decl : nullptr;
    if (named && named->kind != Decl::Kind::Parameter &&
        named->type->kind != Type::Kind::Reference) {
      const auto &held = context.values.of(named).values;
      if (named->type->kind != Type::Kind::Pointer ||
          (!context.values.of(named).escapes && llvm::all_of(held, [](const Node *value) {
            return withoutCasts(value)->is(Kind::Null) || asAllocation(withoutCasts(value));
          })))
        touch.object = named;
    }
    if (!touch.object ||
        llvm::any_of(allocationsBehind(start, context.values),
                     [](const Allocation &made) { return made.space == Space::Managed; }))
      touch.side = side == Side::Device && context.hasManagedMemory ? Side::Either : side;
    return touch;
  }

  /// Whether an operation of some family's plan takes the node out of the loop, or deletes it.
  bool leaves(const Node *node) {
    const auto encloses = [&](const auto &step) {
      return step.site.call == node && isWithin(loop, step.nest.outermost);
    };
    return llvm::any_of(plan.families, [&](const FamilyPlan &family) {
      for (const Rebinding &step : family.rebindings)
        if (step.node == node) {
          if (!step.loop || !isWithin(loop, step.loop))
            rebindings.push_back(&step);
          return true;
        }
      return llvm::any_of(family.blocks, encloses) || llvm::any_of(family.releases, encloses) ||
             llvm::any_of(family.removals, [&](const Removal &step) { return step.node == node; });
    });
  }

  void addTransfer(const Transfer &transfer) {
    transfers.push_back(transfer);
    const auto side = [&](bool isDestination) {
      if (!transfer.source || transfer.kind == nullptr || !transfer.kind->constant)
        return transfer.source ? Side::Either : Side::Device;
      constexpr std::int64_t deviceToDevice = 3;
      if (transfer.isUpload() || transfer.isDownload())
        return transfer.isUpload() == isDestination ? Side::Device : Side::Host;
      return transfer.kind->constant == deviceToDevice ? Side::Device : Side::Either;
    };
    touches.push_back(touchAt(transfer.destination, transfer.call, true, side(true)));
    if (transfer.source)
      touches.push_back(touchAt(transfer.source, transfer.call, false, side(false)));
  }

  void addCall(const Node *call) {
    if (const auto transfer = asTransfer(call); transfer && transfer->byCuda)
      return addTransfer(*transfer);
    if (llvm::is_contained({"begin", "end", "front", "back"}, vectorMethod(call)))
      return touches.push_back(touchAt(call, call, !call->decl->isConstMethod, Side::Host));
    const auto allocation = asAllocation(call);
    if (const auto release = asRelease(call); release || (allocation && allocation->destination))
      return touches.push_back(touchAt((*call)[0], call, true, Side::Either));
    if (allocation || isPure(call) || calls(call, {"cudaGetLastError", "cudaPeekAtLastError"}))
      return;
    const Effects::Summary &effects = context.effects.of(call);
    if (!call->decl || !call->decl->isLibrary) {
      if (isErrorHandler(call))
        return;
      isOpaque |= effects.callsCuda;
      touches.push_back({call, true, Side::Host});
      return;
    }
    isOpaque |= isCudaCall(call) && !(calls(call, {"cudaDeviceSynchronize"}) && call->inMacro &&
                                      findIn(statementOf(call), [](const Node *node) {
                                        return asTransfer(node) || asAllocation(node);
                                      }));
    for (const Node *argument : call->children) {
      if (argument->type && argument->type->element && !withoutCasts(argument)->is(Kind::Literal) &&
          scalarOf(argument->type)->name.find("FILE") == std::string::npos)
        touches.push_back(touchAt(argument, call, !isPassedAsConst(argument), Side::Host));
      else if (argument->type && argument->type->kind == Type::Kind::Record)
        addRecord(argument, call);
    }
  }

  /// An iterator leads anywhere. Any other object of a library may own memory, but no row.
  void addRecord(const Node *record, const Node *call) {
    Touch touch = touchAt(record, call, true, Side::Host);
    const llvm::StringRef type = record->type->name;
    if (type.contains("stream") || type == "dim3")
      return;
    if (!touch.owner && (type.contains("iterator") || type.contains("span")))
      touch = {call, true, Side::Host};
    touches.push_back(touch);
  }

  void visit(const Node *node) {
    if (node->is(Kind::SizeOf) || isOnErrorPath(node, loop) || leaves(node))
      return;
    if (node->is(Kind::Launch) || node->is(Kind::Lambda) || node->is(Operator::Asm))
      isOpaque = true;
    else if (node->is(Kind::Call) || node->is(Kind::Delete) ||
             (node->is(Kind::Construct) && node->decl))
      addCall(node);
    else if ((node->is(Kind::Subscript) || node->is(Operator::Dereference)) && !isArray(node->type))
      addAccess(node);
    else if (node->is(Kind::Ref) && depthOf(node) == 0 &&
             node->decl->kind != Decl::Kind::Function && context.values.of(node->decl).escapes)
      touches.push_back({.node = node,
                         .writes = accessOf(selectionOf(node)) != Access::Read,
                         .side = Side::Host,
                         .object = node->decl});
    else if (node->is(Kind::ForEach))
      touches.push_back(
          touchAt((*node)[1], node, isMutableReference((*node)[0]->decl->type), Side::Host));
    else if (node->is(Kind::Ref) && node->decl->type->kind == Type::Kind::Reference &&
             !node->type->element && !node->parent->is(Kind::Member) && !node->parent->hasObject)
      touches.push_back({.node = node,
                         .writes = accessOf(node) != Access::Read,
                         .side = Side::Host,
                         .element = node->type});
    else if (node->is(Kind::Member) && namedBy((*node)[0]) && (*node)[0]->decl &&
             (*node)[0]->decl->type->kind == Type::Kind::Reference)
      touches.push_back({.node = node,
                         .writes = accessOf(node) != Access::Read,
                         .side = Side::Host,
                         .element = (*node)[0]->type});
    for (const Node *child : node->children)
      visit(child);
  }

  void addAccess(const Node *node) {
    const Node *selection = selectionOf(node);
    const bool writes = accessOf(selection) != Access::Read;
    if (isTable((*node)[0])) {
      if (writes && !node->parent->is(Operator::AddressOf))
        touches.push_back(touchAt(node, node, true, Side::Either));
    } else if (!selection->parent->is(Operator::AddressOf) ||
               accessOf(selection) == Access::Escape) {
      if (!(*node)[0]->is(Kind::This))
        touches.push_back(touchAt((*node)[0], node, writes, Side::Host));
    }
  }

  const Node *loop;
  const Plan &plan;
  const Families &families;
  const Context &context;
};

bool canLeaveTogether(llvm::ArrayRef<BulkCopy> copies, Direction direction,
                      const LoopSurvey &survey) {
  const auto moves = [&](const Node *node) {
    return llvm::any_of(copies, [&](const BulkCopy &copy) { return copy.transfer.call == node; });
  };
  // Only streams order asynchronous copies, so they leave together or not at all.
  const bool hasAsync =
      llvm::any_of(survey.transfers, [](const Transfer &transfer) { return transfer.stream; });
  if (survey.isOpaque ||
      (hasAsync && !llvm::all_of(survey.transfers, [&](const Transfer &transfer) {
         return moves(transfer.call) && transfer.stream &&
                keyOf(transfer.stream) == keyOf(survey.transfers.front().stream
                                                    ? survey.transfers.front().stream
                                                    : transfer.call);
       })))
    return false;
  const std::size_t count = copies.front().nest.loops.size();
  for (const Touch &own : survey.touches) {
    if (!moves(own.node))
      continue;
    if (own.owner && llvm::any_of(survey.rebindings, [&](const Rebinding *step) {
          return step->target.whole().key() == own.row.whole().key();
        }))
      return false;
    for (const Touch &other : survey.touches) {
      if (&other == &own || (other.node != own.node && isWithin(other.node, own.node)) ||
          (!own.writes && !other.writes) || !mayOverlap(own, other))
        continue;
      const bool staysOnItsSide =
          moves(other.node) || (direction == Direction::Before ? precedes(own.node, other.node)
                                                               : precedes(other.node, own.node));
      if (!staysOnItsSide || own.row.subscripts.size() < count || !isSameRow(other, own, count))
        return false;
    }
  }
  return true;
}

} // namespace

std::optional<Direction> sideToLeaveOn(llvm::ArrayRef<BulkCopy> copies, const Plan &plan,
                                       const Families &families, const Context &context) {
  const LoopSurvey survey(copies.front().nest.outermost, plan, families, context);
  for (const Direction direction : {Direction::Before, Direction::After})
    if (canLeaveTogether(copies, direction, survey))
      return direction;
  return std::nullopt;
}

} // namespace flatten::plan
