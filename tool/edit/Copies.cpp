// Writes merged copies, and the copies that a repair redirects.
#include "analysis/Levels.h"
#include "edit/Spelling.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::edit {
namespace {

using namespace plan;

Code pinnedIfAllowed(const Code &pointer, const FamilyPlan &host) {
  return host.space == Space::Host && !host.usage().mustStayPageable ? runtime("pinned", {pointer})
                                                                     : pointer;
}

class CopyWriter {
public:
  CopyWriter(const BulkCopy &copy, const Values &values)
      : copy(copy), values(values), transfer(copy.transfer) {
    for (const CountedLoop &loop : copy.nest.loops)
      counts.push_back(count(loop));
    if (copy.bytes) {
      width = copy.variesWith ? widthsBy(copy.variesWith, copy.bytes)
                              : ifNestRuns(copy.bytes, {copy.bytes}, copy.nest, copy.owner);
      return;
    }
    // Rows that were packed element by element.
    const CopyEnd &rows = copy.destination.owner ? copy.destination : *copy.source;
    width = times({spell(copy.nest.loops.back().end, copy.owner, Beside::Product),
                   call("sizeof", {firstOf(rows.rows, rows.owner, 0)})});
    counts.pop_back();
  }

  Code text() const {
    if (copy.isLiteral && counts.size() == 1) {
      std::vector<Code> arguments{start(copy.destination),
                                  pitch(copy.destination),
                                  start(*copy.source),
                                  pitch(*copy.source),
                                  width,
                                  counts[0],
                                  transfer.kind};
      if (transfer.stream)
        arguments.emplace_back(transfer.stream->isImplicit ? Code("0") : Code(transfer.stream));
      return call(transfer.stream ? "cudaMemcpy2DAsync" : "cudaMemcpy2D", arguments);
    }
    std::vector<Code> arguments{end(copy.destination),
                                copy.source ? end(*copy.source) : Code(transfer.value)};
    llvm::append_range(arguments, counts);
    arguments.push_back(width);
    if (!copy.source)
      return runtime("fill", arguments);
    arguments.emplace_back(transfer.kind);
    if (copy.isLiteral)
      return call("cudaMemcpy3D", {runtime("params3D", arguments)});
    if (transfer.stream)
      arguments.emplace_back(transfer.stream->isImplicit ? Code("0") : Code(transfer.stream));
    return runtime(transfer.stream ? "copy_async" : "copy", arguments);
  }

private:
  Code count(const CountedLoop &loop) const {
    if (loop.first.isZero())
      return countOf(loop, copy.nest, copy.owner);
    const Code first = spell(loop.first, copy.owner, Beside::Product);
    const Code end = spell(loop.end, copy.owner, Beside::Product);
    // An unsigned difference would wrap where the loop did not run.
    const bool isSigned =
        llvm::all_of(std::array{loop.first.node, loop.end.node},
                     [](const Node *node) { return !node || node->type->isSigned; });
    // `for (long i = -1; i < n; i++)`, with an unsigned n.
    if (!isSigned && loop.first.node && loop.first.node->type->isSigned &&
        !(loop.first.node->constant >= 0) && !loop.end.atMost && !loop.end.isSizeOfNode)
      return "long(" + end + ") - " + first;
    return isSigned ? end + " - " + first
                    : end + " > " + first + " ? " + end + " - " + first + " : 0";
  }

  static Code base(const Address &address) {
    // No template takes a row of variable length.
    std::string firstElement;
    bool hasVariableRows = false;
    for (const Type *row = address.base->type->element; isArray(row); row = row->element) {
      firstElement += "[0]";
      hasVariableRows |= !row->count;
    }
    if (hasVariableRows)
      return operand(address.base, Beside::Postfix) + firstElement;
    return isVector(address.base->type) ? operand(address.base, Beside::Postfix) + ".data()"
                                        : Code(address.base);
  }

  Code strideBytes(const Address &address, const Address::Stride &stride) const {
    if (!stride.isUsed)
      return "0";
    if (stride.unit == 0)
      return spell(stride.factors);
    Code unit = operand(address.base, Beside::Postfix);
    const Type *type = address.base->type;
    for (unsigned level = 0; level < stride.unit; ++level, type = type->element)
      unit += "[0]";
    if (!transfer.call->function->isInstantiation && !copy.variesWith &&
        values.expanded({copy.bytes}).size() == stride.factors.size() + 1 &&
        llvm::all_of(stride.factors,
                     [&](const Node *factor) {
                       return findIn(copy.bytes, [&](const Node *part) {
                         return part->range && factor->range &&
                                part->range.text() == factor->range.text();
                       });
                     }) &&
        values.size(stride.factors) * Size{static_cast<std::int64_t>(type->size)} ==
            values.size({copy.bytes}))
      return width;
    std::vector<Code> factors{call("sizeof", {unit})};
    for (const Node *factor : stride.factors)
      factors.push_back(operand(factor, Beside::Product));
    return ifNestRuns(times(factors), stride.factors, copy.nest, copy.owner);
  }

  Code end(const CopyEnd &side) const {
    if (side.address) {
      std::vector<Code> arguments{base(*side.address)};
      for (const Address::Stride &stride : side.address->strides)
        arguments.push_back(strideBytes(*side.address, stride));
      return runtime("strided", arguments);
    }
    if (!side.owner) {
      std::vector<Code> strides{width};
      for (const CountedLoop &loop :
           llvm::reverse(llvm::ArrayRef(copy.nest.loops).take_front(counts.size()).drop_front()))
        strides.insert(strides.begin(), times({"(" + strides.front() + ")",
                                               spell(loop.end, copy.owner, Beside::Product)}));
      strides.insert(strides.begin(), side.pointer);
      return runtime("strided", strides);
    }
    Code rows = tableArgument(side.rows, side.owner);
    if (!side.origin.empty())
      return runtime("from", {rows, spell(side.origin[0], copy.owner),
                              side.origin.size() > 1 ? spell(side.origin[1], copy.owner) : "0"});
    if (!side.column && copy.nest.startsAtZero())
      return rows;
    return runtime("from", {rows, spell(copy.nest.loops[0].first, copy.owner),
                            side.column ? Code(side.column) : "0"});
  }

  Code start(const CopyEnd &side) const {
    if (side.address)
      return base(*side.address);
    if (side.owner->isView())
      return spell(side.rows, side.owner, Beside::Postfix) + ".data";
    return runtime("block_of", {tableArgument(side.rows, side.owner), counts[0], width});
  }

  Code pitch(const CopyEnd &side) const {
    if (side.address)
      return strideBytes(*side.address, side.address->strides[0]);
    if (side.owner->isView())
      return spell(side.rows, side.owner, Beside::Postfix) + ".pitch_bytes()";
    return copy.hostIsTight ? width : runtime("host_pitch", {firstOf(side.rows, side.owner, 1)});
  }

  const BulkCopy &copy;
  const Values &values;
  const Transfer &transfer;
  std::vector<Code> counts;
  Code width;
};

Code dataOf(const InlineTables::DataStart &start, const FamilyPlan &family) {
  Code data = operand(start.array, Beside::Postfix) + ".data";
  if (const auto transfer = asTransfer(withCasts(start.pointer)->parent)) {
    const bool mayBeOnHost = llvm::any_of(family.reshapings, [](const Reshaping &array) {
      return array.operation.allocation->space == Space::Host;
    });
    return transfer->kind && mayBeOnHost && !family.usage().mustStayPageable
               ? runtime("pinned", {data})
               : data;
  }
  const Type *type = start.pointer->type;
  if (type->element->name == elementOf(start.array->type)->name)
    return data;
  return start.pointer->function->isInstantiation
             ? Code::unspellable(Reason::TypeErased, start.pointer->location)
             : "((" + type->name + ")" + data + ")";
}

void copyAllRows(Draft &draft, const Node *firstRow, const Node *vector) {
  const Node *call = withCasts(firstRow)->parent;
  if (asTransfer(call)) {
    draft.replace(withCasts(firstRow), vector);
    return renameCallee(draft, call, "flatten_rt::copy_flat");
  }
  const PlaneCopy plane = *asPlaneCopy(call);
  const auto end = [&](const Node *pointer, const Node *pitch) {
    return isWithin(firstRow, pointer) ? Code(vector) : runtime("strided", {pointer, pitch});
  };
  const Node *kind = call->children.back();
  draft.replace(call, runtime("copy", {end(plane.destination, plane.destinationPitch),
                                       end(plane.source, plane.sourcePitch), plane.height,
                                       plane.width, kind}));
}

void redirectToData(Draft &draft, const Operation &copy, const FamilyPlan &family,
                    const Values &values) {
  const Node *call = copy.node;
  const auto ours = llvm::find_if(
      call->children, [&](const Node *argument) { return isWithin(copy.target.base, argument); });
  const Node *end = withoutCasts(*ours);
  if (family.isView())
    return draft.replace(end, spell(copy.target, &family, Beside::Postfix) + ".data");
  if (hasVectorRows(copy.target.base->type)) {
    if (end != copy.target.base)
      draft.replace(end, copy.target.base);
    return renameCallee(draft, call, "flatten_rt::copy_flat");
  }
  const Code first = firstOf(copy.target, &family, 1);
  draft.replace(end, hasRole(call, Role::TellsPinning) ? first : pinnedIfAllowed(first, family));
  if (copy.transfer || family.blocks.empty())
    return;
  const Size element{static_cast<std::int64_t>(elementOf(copy.target.base->type)->size)};
  const Node *pitch = ours[1];
  if (!llvm::all_of(family.blocks, [&](const Block &block) {
        return !block.width.inBytes &&
               values.size(block.width.factors) * element == values.size({pitch});
      }))
    draft.replace(pitch, runtime("host_pitch", {first}));
}

void moveToManagedMemory(Draft &draft, const Node *value) {
  const auto named = [&](const std::string &name) { return runtimeName("managed_" + name, value); };
  if (isCudaCall(value)) // It is written along with the pooled rows.
    return;
  if (hasRole(value, Role::Allocates))
    return renameCallee(draft, value, named(value->decl->name));
  const std::optional<Allocation> array = asAllocation(value);
  if (!array)
    return draft.replace(value, call(named("strdup"), {value}));
  const std::string element = value->operandType->name;
  const Code size = "sizeof(" + element + ")";
  const Code memory =
      array->isZeroed
          ? call(named("calloc"), {array->size[0], size})
          : call(named("malloc"), {times({operand(array->size[0], Beside::Product), size})});
  draft.replace(value, call("static_cast<" + value->type->name + ">", {memory}));
}

Code uploaded(const Node *list) {
  const Code length = isArray(list->type)
                          ? call("sizeof", {list}) + " / " +
                                call("sizeof", {operand(list, Beside::Postfix) + "[0]"})
                          : operand(list->object(), Beside::Postfix) + ".size()";
  return runtime("uploaded", {list, length}) + ".get()";
}

Code byPitch(const PitchedCopy &copy) {
  const Transfer &flat = copy.transfer;
  const Code width = spell(copy.width);
  const Code pitch = copy.pitch;
  std::vector<Code> arguments{flat.destination, copy.pitchesDestination ? pitch : width};
  if (flat.source)
    arguments.insert(arguments.end(), {flat.source, copy.pitchesDestination ? width : pitch, width,
                                       copy.height, flat.kind});
  else
    arguments.insert(arguments.end(), {flat.value, width, copy.height});
  if (flat.stream && !flat.stream->isImplicit)
    arguments.emplace_back(flat.stream);
  return call(std::string(flat.source ? "cudaMemcpy2D" : "cudaMemset2D") +
                  (flat.stream ? "Async" : ""),
              arguments);
}

} // namespace

void draftCopy(Draft &draft, const BulkCopy &copy, const Values &values) {
  draft.replace(copy.transfer.call, CopyWriter(copy, values).text());
  if (copy.packing.empty())
    hoist(draft, copy.site, copy.nest, copy.followsLoop);
  else
    draft.remove(copy.packing);
}

void draftRepairs(Draft &draft, const FamilyPlan &family, const Values &values) {
  for (const Node *end : family.pinnedEnds)
    draft.replace(withoutCasts(end), pinnedIfAllowed(withoutCasts(end), family));
  if (family.reading.inlineTables)
    for (const InlineTables::DataStart &start : family.reading.inlineTables->dataStarts)
      draft.replace(start.pointer, dataOf(start, family));
  if (family.faults.empty())
    return;
  for (const Operation &operation : family.reading.operations) {
    const auto isFaulty = [&](const Fault &fault) {
      return fault.where == operation.node->location;
    };
    if (operation.is(Op::CopyData) && (family.isView() || llvm::any_of(family.faults, isFaulty)))
      redirectToData(draft, operation, family, values);
  }
  const auto extents = [&](llvm::ArrayRef<Extent> shape) {
    std::vector<Code> factors;
    for (const Extent &extent : shape)
      factors.push_back(spell(extent, &family, Beside::Product));
    return factors;
  };
  for (const Node *value : family.madeManaged)
    moveToManagedMemory(draft, value);
  for (const Node *list : family.uploadedTables)
    draft.replace(list, uploaded(list));
  for (const PitchedCopy &copy : family.pitchedCopies)
    draft.replace(copy.transfer.call, byPitch(copy));
  for (const auto &[row, vector] : family.firstVectors)
    copyAllRows(draft, row, vector);
  for (const auto &[bytes, shape] : family.deepenedSizes) {
    std::vector<Code> factors = extents(shape);
    factors.insert(factors.begin(),
                   "sizeof(" + elementOf(family.family().slots[0]->type)->name + ")");
    draft.replace(bytes, times(factors));
  }
  for (const auto &[cast, shape] : family.flatCasts) {
    std::vector<Code> arguments{withoutCasts(cast)};
    for (std::size_t level = 1; level < shape.size(); ++level)
      arguments.push_back(times(extents(llvm::ArrayRef(shape).drop_front(level))));
    draft.replace(cast, runtime("view", arguments));
  }
  for (const auto &[launch, upload] : family.lateUploads)
    draft.insert(statementOf(launch), false,
                 Code::name(upload.target.variable()) + " = " +
                     Code::name(upload.source.variable()),
                 launch);
  for (const Node *size : family.isView() ? std::vector<const Node *>() : family.undersized)
    draft.replace(size, "sizeof(void *)");
}

} // namespace flatten::edit
