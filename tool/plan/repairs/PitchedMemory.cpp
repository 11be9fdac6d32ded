// Memory from cudaMallocPitch that kernels address by its pitch, and that is copied or set as if
// its rows were packed.
#include "analysis/Levels.h"
#include "analysis/Order.h"
#include "analysis/Residence.h"
#include "plan/repairs/Repairs.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

/// CUDA rounds a row up to this, so a row of such a length has no padding.
constexpr std::int64_t pitchUnit = 512;

class PitchedMemory {
public:
  PitchedMemory(const Allocation &allocation, const Node *pitch, const Context &context)
      : call(allocation.call), pitch(pitch), width(allocation.size[0]), height(allocation.size[1]),
        cells(context.pointsTo.cellsMadeBy(call)), context(context), values(context.values) {}

  /// All the flat copies, or none if one of them cannot be mended.
  std::vector<PitchedCopy> flatCopies() const {
    if (!hasPadding() || !hasOnePitch() || !isAddressedByPitch())
      return {};
    std::vector<PitchedCopy> copies;
    for (const Touch *touch : context.pointsTo.touchesOf(cells)) {
      const std::optional<Transfer> transfer = asTransfer(touch->at);
      if (!transfer || !transfer->byCuda)
        continue;
      const Node *other = touch->writes ? transfer->source : transfer->destination;
      if (!isFlat(*transfer, other))
        continue;
      const std::optional<PitchedCopy> copy = spelledAt(*transfer, touch->writes);
      if (!copy || !namedBy(touch->through) || !cells.contains(context.pointsTo.cellsOf(*touch)) ||
          !isMendable(*transfer, other))
        return {};
      copies.push_back(*copy);
    }
    return copies;
  }

private:
  bool hasPadding() const {
    const auto mayBeRounded = [&](const Node *factor) {
      return findIn(values.resolved(factor), [](const Node *part) {
        return part->isAny(Operator::BitAnd, Operator::Divide, Kind::Call) && !part->constant;
      });
    };
    return values.size({width}).constant % pitchUnit != 0 && values.exact(height) != 1 &&
           llvm::none_of(values.expanded({width}), mayBeRounded);
  }

  /// Only allocations of this width set it, and no `if (pitch == width)` chooses the flat copy.
  bool hasOnePitch() const {
    const auto keepsIt = [&](const Node *use) {
      const std::optional<Allocation> other = asAllocation(consumerOf(use));
      return other && other->isPitched ? values.size({other->size[0]}) == values.size({width})
                                       : accessOf(use) == Access::Read;
    };
    llvm::DenseSet<const Decl *> seen;
    const auto testsIt = [&](const Node *node) {
      return node->isAny(Kind::If, Kind::Conditional, Kind::Switch) &&
             !runsOnDevice(node->function) && mayUsePitch(node->condition(), seen);
    };
    return llvm::all_of(namedBy(pitch)->uses, keepsIt) && !findIn(context.program, testsIt);
  }

  bool mayUsePitch(const Node *node, llvm::DenseSet<const Decl *> &seen) const {
    const auto usesIt = [&](const Node *part) { return mayUsePitch(part, seen); };
    if (isCudaCall(node))
      return false;
    const Decl *named = node->isAny(Kind::Ref, Kind::Member, Kind::Call) ? node->decl : nullptr;
    return named == namedBy(pitch) || llvm::any_of(node->children, usesIt) ||
           (named && seen.insert(named).second && llvm::any_of(values.of(named).values, usesIt));
  }

  /// Whichever call leads there, and whichever arm of `packed ? width : pitch` is taken.
  bool alwaysUsesPitch(const Node *node) const {
    const auto usesIt = [&](const Node *part) { return alwaysUsesPitch(part); };
    if (node->is(Kind::Conditional))
      return usesIt(node->thenBranch()) && usesIt(node->elseBranch());
    const Decl *named = node->isAny(Kind::Ref, Kind::Member, Kind::Call) ? node->decl : nullptr;
    if (named == namedBy(pitch) || llvm::any_of(node->children, usesIt))
      return true;
    if (!named || !holdsPitch.try_emplace(named, false).second)
      return holdsPitch.lookup(named);
    const std::vector<const Node *> &held = values.of(named).values;
    const bool always = !held.empty() && llvm::all_of(held, usesIt);
    return holdsPitch[named] = always;
  }

  /// `cudaMemcpy2D(..., d, width, ...)` and `cudaMemcpy(d + k, ...)` take it to be packed.
  bool agreesWithPitch(const Touch &touch) const {
    if (const std::optional<Transfer> transfer = asTransfer(touch.at))
      return alwaysUsesPitch(touch.at) ||
             isFlat(*transfer, touch.writes ? transfer->source : transfer->destination);
    return asRelease(touch.at) ||
           (isCudaCall(touch.at) && touch.through != touch.at->children.back() &&
            alwaysUsesPitch(touch.at->argument(indexInParent(touch.through) + 1)));
  }

  /// Otherwise the program uses it flat, at least at times, which may be right.
  bool isAddressedByPitch() const {
    bool isUsed = false;
    for (const Touch *touch : context.pointsTo.touchesOf(cells)) {
      const bool isInKernel = runsOnDevice(touch->at->function);
      if (isInKernel ? !alwaysUsesPitch(touch->through) : !agreesWithPitch(*touch))
        return false;
      isUsed |= isInKernel && isSureToRun(touch->at, context);
    }
    return isUsed && !context.pointsTo.hasEscaped(cells);
  }

  /// It moves `width * height` bytes, or `pitch * height` where the other end has no more.
  bool isFlat(const Transfer &transfer, const Node *other) const {
    const Size packed = values.size({width, height});
    if (values.size({transfer.bytes}) == packed)
      return true;
    const Product factors = values.expanded({transfer.bytes});
    const auto isPitch = [&](const Node *factor) { return keyOf(factor) == keyOf(pitch); };
    if (!other || factors.size() != 2 || llvm::count_if(factors, isPitch) != 1 ||
        values.size({factors[isPitch(factors[0]) ? 1 : 0]}) != values.size({height}))
      return false;
    const Type *type = withoutCasts(other)->type;
    if (isArray(type))
      return Size{static_cast<std::int64_t>(type->size)} == packed;
    const std::vector<Allocation> made = context.pointsTo.allocationsBehind(other);
    return made.size() == 1 && !made[0].isPitched &&
           values.size(made[0].size) *
                   Size{static_cast<std::int64_t>(
                       made[0].countsElements ? made[0].call->operandType->size : 1)} ==
               packed;
  }

  bool meansTheSameAt(const Node *operand, const Node *copy) const {
    const bool hasLocals = findIn(
        operand, [](const Node *part) { return part->is(Kind::Ref) && part->decl->function; });
    return operand->range && isPure(operand) && (call->function == copy->function || !hasLocals) &&
           context.scopes.meansTheSameAt(operand->range, copy->location);
  }

  /// With the copy's own factors, or else with the words of the allocation.
  std::optional<PitchedCopy> spelledAt(const Transfer &transfer, bool isDestination) const {
    if (!meansTheSameAt(pitch, transfer.call))
      return std::nullopt;
    const Product factors = factorsOf(transfer.bytes);
    for (const Node *rows : factors) {
      Product rest = factors;
      llvm::erase(rest, rows);
      if (!rows->is(Kind::SizeOf) && values.size({rows}) == values.size({height}) &&
          values.size(rest) == values.size({width}))
        return PitchedCopy{transfer, isDestination, pitch, rest, rows};
    }
    const auto isKnownThere = [&](const Node *size) {
      return meansTheSameAt(size, transfer.call) &&
             (call->function != transfer.call->function ||
              context.effects.isSteady(size, call, transfer.call));
    };
    if (!isKnownThere(width) || !isKnownThere(height))
      return std::nullopt;
    return PitchedCopy{transfer, isDestination, pitch, {width}, height};
  }

  bool isMendable(const Transfer &transfer, const Node *other) const {
    const auto isPitched = [](const Allocation &made) { return made.isPitched; };
    return !transfer.toSymbol && !transfer.fromSymbol &&
           !(other && (isTable(withoutCasts(other)) ||
                       llvm::any_of(context.pointsTo.allocationsBehind(other), isPitched)));
  }

  const Node *call;
  const Node *pitch;
  const Node *width;
  const Node *height;
  Cells cells;
  const Context &context;
  const Values &values;
  mutable llvm::DenseMap<const Decl *, bool> holdsPitch;
};

/// The variable or member of `&x`.
const Node *variableAt(const Node *address) {
  address = withoutCasts(address);
  return address->is(Operator::AddressOf) && namedBy(address->operand()) ? address->operand()
                                                                         : nullptr;
}

} // namespace

void repairFlatCopiesOfPitchedMemory(Singles &singles, const Context &context) {
  walk(context.program, [&](const Node *call) {
    const std::optional<Allocation> allocation = asAllocation(call);
    if (!allocation || !allocation->isPitched)
      return;
    const Node *buffer = variableAt(allocation->destination);
    const Node *pitch = variableAt(call->argument(1));
    if (!buffer || !pitch || depthOf(buffer) != 1)
      return;
    std::vector<PitchedCopy> copies = PitchedMemory(*allocation, pitch, context).flatCopies();
    if (copies.empty())
      return;
    FamilyPlan &owner = singles.add(namedBy(buffer), Space::Device, Outcome::Packed, context);
    owner.isReported = false;
    // What cannot be written is left to the checker to report.
    if (owner.outcome == Outcome::Unchanged)
      return;
    for (const PitchedCopy &copy : copies)
      owner.faults.push_back({pitchFault, copy.transfer.call->location,
                              "this call takes the rows of " + quoted(buffer) +
                                  " as if they were packed, but they lie " + quoted(pitch) +
                                  " bytes apart",
                              "it now steps by the pitch", Outcome::Packed});
    owner.pitchedCopies = std::move(copies);
  });
}

} // namespace flatten::plan
