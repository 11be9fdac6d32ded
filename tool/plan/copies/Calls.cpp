// cudaMemcpy2D is specified only for extents above zero and pitches below 2 GiB, and is slow on
// narrow rows and large pageable buffers. It is written where none of that can happen.
#include "analysis/Levels.h"
#include "plan/copies/Copies.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

constexpr std::int64_t widestPitch = std::int64_t{1} << 30;
constexpr std::int64_t narrowRow = 1024;
constexpr std::int64_t fewRows = 256;
constexpr std::int64_t smallCopy = std::int64_t{1} << 20;

std::optional<Bounds> scaled(std::optional<Bounds> bounds, std::uint64_t size) {
  if (!bounds || bounds->high > widestPitch || size > widestPitch)
    return std::nullopt;
  const auto factor = static_cast<std::int64_t>(size);
  return Bounds{bounds->low * factor, bounds->high * factor};
}

std::optional<Bounds> rowBytes(const Block &block, const Values &values) {
  return block.width.variesWith ? std::nullopt
                                : scaled(values.bounds(block.width.factors), block.unit());
}

bool hasValidPitch(const Address &address, const Type *pointer, Bounds width,
                   const Values &values) {
  const Address::Stride &stride = address.strides.back();
  const Type *unit = pointer;
  for (unsigned level = 0; level < stride.unit && unit->element; ++level)
    unit = unit->element;
  const auto pitch = scaled(values.bounds(stride.factors), stride.unit ? unit->size : 1);
  return address.strides.size() == 1 && stride.isUsed && pitch && pitch->low >= width.high &&
         pitch->high <= widestPitch;
}

bool isOneBlock(const CopyEnd &end, const BulkCopy &copy, Bounds width, const Values &values) {
  if (end.address)
    return hasValidPitch(*end.address, end.address->base->type, width, values);
  const FamilyPlan &owner = *end.owner;
  const auto isRegular = [&](const Block &block) {
    const auto bytes = rowBytes(block, values);
    return bytes && bytes->high <= widestPitch && block.nest.loops.size() >= copy.nest.loops.size();
  };
  const auto isWideEnough = [&](const Rebinding &view) {
    return !view.address || (view.target.depth() == 2 && !view.startsAtOwnData &&
                             hasValidPitch(*view.address, view.address->base->type, width, values));
  };
  if (end.column || !llvm::all_of(owner.blocks, isRegular))
    return false;
  if (owner.isView())
    return !owner.layout.innermost && llvm::all_of(owner.rebindings, isWideEnough);
  return owner.outcome == Outcome::Block && !owner.usage().isPermuted &&
         (owner.space == Space::Host || owner.space == Space::Pinned);
}

void choose(BulkCopy &copy, const Context &context) {
  const Values &values = context.values;
  const Transfer &transfer = copy.transfer;
  const auto width = values.bounds(copy.bytes);
  if (!(transfer.isUpload() || transfer.isDownload()) || !copy.nest.startsAtZero() || !width ||
      width->low < 1 || copy.nest.loops.size() > 2)
    return;
  std::int64_t rows = 1;
  for (const CountedLoop &loop : copy.nest.loops) {
    const auto count = boundsOf(loop.end, values);
    if (!count || count->low < 1 || count->high > widestPitch)
      return;
    rows *= count->high;
  }
  const CopyEnd &host = transfer.isUpload() ? *copy.source : copy.destination;
  const CopyEnd &device = transfer.isUpload() ? copy.destination : *copy.source;
  // One call cannot span rows that the program has registered one by one.
  if (host.address && context.effects.ofProgram().has(Role::Registers))
    return;
  const bool canBePinned =
      host.owner && !host.owner->isView() &&
      (host.owner->space == Space::Pinned || !host.owner->usage().mustStayPageable);
  if ((width->low < narrowRow && rows > fewRows) ||
      (!canBePinned && rows > smallCopy / width->high) ||
      (transfer.stream &&
       (copy.nest.loops.size() > 1 || !host.owner || host.owner->space != Space::Pinned)))
    return;
  copy.isLiteral =
      isOneBlock(host, copy, *width, values) && isOneBlock(device, copy, *width, values);
  // `CAPACITY` and `COLS` may be equal in this build alone.
  const auto hasThatWidth = [&](const Block &block) {
    const auto element = static_cast<std::int64_t>(elementOf(block.target.base->type)->size);
    const Size row =
        values.spelledSize(block.width.factors) * Size{static_cast<std::int64_t>(block.unit())};
    return !block.width.variesWith && row == values.spelledSize({copy.bytes}) &&
           row.constant % element == 0;
  };
  copy.hostIsTight = host.owner && !host.owner->usage().needsAlignment &&
                     host.owner->space == Space::Host && width->low == width->high &&
                     llvm::all_of(host.owner->blocks, hasThatWidth);
}

} // namespace

void chooseCopyCalls(Plan &plan, const Context &context) {
  for (BulkCopy &copy : plan.copies)
    if (copy.packing.empty() && !copy.variesWith)
      choose(copy, context);
}

} // namespace flatten::plan
