// A table or a first row that is copied as if all the numbers were in it.
#include "analysis/Levels.h"
#include "analysis/Order.h"
#include "plan/copies/Copies.h"
#include "plan/repairs/Repairs.h"
#include "plan/repairs/Shapes.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

/// The rows lie end to end, in order, with nothing between them.
bool isDense(const FamilyPlan &family) {
  if (family.outcome != Outcome::Block)
    return false;
  if (!family.flatBlocks.empty())
    return family.blocks.empty();
  return !family.usage().isPermuted && !family.usage().needsAlignment &&
         llvm::all_of(family.blocks, [&](const Block &block) {
           return !block.width.variesWith && block.nest.loops.size() + 1 == family.reading.rank;
         });
}

constexpr const char *nowOneBlock = "the rows now lie in one block, and the call copies that";

std::string copiedInPlaceOfRows(const Operation &copy) {
  return quoted(copy.target.base) +
         (hasVectorRows(copy.target.base->type) ? " holds vectors" : " holds row pointers") +
         ", not the numbers, and its rows are separate allocations; this call copies the table in "
         "their place";
}

void addTableCopy(const Operation &copy, FamilyPlan &family, const Plan &plan,
                  const Families &families, const Context &context) {
  const Values &values = context.values;
  const Type *table = copy.target.base->type;
  const bool isVector = hasVectorRows(table);
  const FamilyPlan *other =
      copy.source.base ? plan.of(families.of(slotOf(copy.source.base))) : nullptr;
  const bool isSized = !copy.transfer || isSizedAsData({copy.transfer->bytes}, table, values);
  if (!isCudaCall(copy.node) ||
      !(isVector || family.reading.has(Op::MakeRow) || family.reading.has(Op::SetEntry)) ||
      !(isSized || isVector ||
        (other ? reachesKernel(other->family())
               : llvm::none_of(values.expanded({copy.transfer->bytes}), measuresPointer))))
    return;
  Fault fault{"table-copied-as-data", copy.node->location, copiedInPlaceOfRows(copy), "",
              isVector ? Outcome::Packed : Outcome::Block};
  const auto shape = shapeOfHostArray(copy.target.base, &family, copy.node, context);
  const bool isOversized = llvm::any_of(family.blocks, [](const Block &block) {
    return block.width.inBytes && llvm::any_of(block.width.factors, measuresPointer);
  });
  if (isVector
          ? copy.transfer && copy.transfer->kind && !copy.transfer->stream && (!other || isSized)
          : isDense(family))
    fault.repair = isVector ? "it now copies the rows" : nowOneBlock;
  // The size of a copy between two tables is mended along with the other table.
  if (!isSized && other && llvm::none_of(other->deepenedSizes, [&](const auto &size) {
        return size.first == copy.transfer->bytes;
      }))
    fault.repair.clear();
  if (!isVector && copy.transfer &&
      (isOversized || (shape && isSized &&
                       bytesOf(*shape, elementOf(table), values)
                           .provablyDiffersFrom(values.size({copy.transfer->bytes}))))) {
    fault.repair.clear();
    fault.notes = {{fault.where, "its size could mean the first rows in full"},
                   {fault.where, "or it could mean the start of every row"}};
  }
  family.faults.push_back(std::move(fault));
}

/// One end of a copy that takes a run of memory to lie there.
struct Run {
  const Node *call;
  const Node *end;
  Product bytes;
  bool isBlocking;
};

std::vector<Run> runsOf(const Usage &usage, const Values &values) {
  std::vector<Run> runs;
  for (const Node *call : usage.transfers) {
    const Transfer transfer = *asTransfer(call);
    for (const Node *end : {transfer.destination, transfer.source})
      if (end)
        runs.push_back({call, end, {transfer.bytes}, transfer.kind && !transfer.stream});
  }
  for (const Node *call : usage.planeCopies) {
    const PlaneCopy copy = *asPlaneCopy(call);
    for (const auto &[end, pitch] : {std::pair(copy.destination, copy.destinationPitch),
                                     std::pair(copy.source, copy.sourcePitch)})
      if (values.size({pitch}) == values.size({copy.width}))
        runs.push_back({call, end, {pitch, copy.height}, true});
  }
  return runs;
}

Fault firstRowFault(const Run &run, std::string repair, Outcome needs) {
  return {"first-row-copied-as-all", run.call->location,
          quoted(run.end) + " is one row, but this call copies more than a row from there, and the "
                            "other rows are separate allocations",
          std::move(repair), needs};
}

/// Whether the size is that of all rows of `vector<vector<T>> v(n, vector<T>(m))`, or is
/// `v.size() * v[0].size()` elements.
bool isSizeOfAllRows(const Product &bytes, const Node *vector, const Family &family,
                     const Values &values) {
  const Size copied = values.size(bytes);
  const Size element{static_cast<std::int64_t>(scalarOf(vector->type)->size)};
  Product lengths = values.expanded(bytes);
  llvm::transform(lengths, lengths.begin(),
                  [&](const Node *factor) { return values.resolved(factor); });
  llvm::erase_if(lengths, [&](const Node *factor) {
    const Node *measured = vectorMethod(factor) == "size" ? factor->object() : nullptr;
    const Node *table = measured && !isTable(measured) ? tableOfEntry(measured, values) : measured;
    return !table || keyOf(table) != keyOf(vector);
  });
  if (lengths.size() == 2 && depthOf(lengths[0]->object()) != depthOf(lengths[1]->object()))
    return copied.unknowns.size() == 2 && copied.constant == element.constant;

  const bool rowsChange = llvm::any_of(family.mentions, [&](const Node *table) {
    return tableOfEntry(table->parent, values) == table && accessOf(table->parent) != Access::Read;
  });
  if (rowsChange)
    return false;
  const Decl *variable = namedBy(vector);
  const Node *made = variable && variable->kind == Decl::Kind::Field &&
                             !values.of(variable).isOpaque && values.of(variable).values.size() == 1
                         ? values.of(variable).values.front()
                         : values.resolved(vector);
  if (!made->is(Kind::Construct) || made->children.size() < 2 ||
      values.exact(made->argument(0)) == 1)
    return false;
  const Node *first = withoutCasts(made->argument(1));
  return first->is(Kind::Construct) && !first->children.empty() && isVector(first->type) &&
         values.size({made->argument(0), first->argument(0)}) * element == copied;
}

/// `if (n == 1)`: the copy may be meant for the case where the first row is all.
bool isForOneRow(const Node *copy, const Context &context) {
  const auto isOneOrTwo = [](const Node *part) {
    return part->constant == 1 || part->constant == 2;
  };
  // Around it, or as `if (n != 1) return;` ahead of it.
  return findIn(copy->function->body, [&](const Node *branch) {
    if (!branch->is(Kind::If) || !context.flow.dominates(branch->condition(), copy))
      return false;
    const Node *test = branch->condition();
    return isWithin(copy, branch)
               ? findIn(test, isOneOrTwo) != nullptr
               : test->isAny(Operator::NotEqual, Operator::Greater) && test->rhs()->constant == 1 &&
                     context.flow.dominates(branch->elseBranch(), copy);
  });
}

void addFirstVectorCopy(const Run &run, FamilyPlan &family, const Context &context) {
  const Values &values = context.values;
  const auto row = run.isBlocking ? firstRowAt(run.end, family, values) : std::nullopt;
  if (!row || row->subscripts.size() != 1 || !hasVectorRows(row->base->type) ||
      isForOneRow(run.call, context) ||
      !isSizeOfAllRows(run.bytes, row->base, family.family(), values))
    return;
  family.firstVectors.emplace_back(withoutCasts(run.end), row->base);
  family.faults.push_back(firstRowFault(run, "it now copies every row", Outcome::Packed));
}

void addFirstRowCopy(const Run &run, FamilyPlan &family, const Context &context) {
  const Values &values = context.values;
  if (!firstRowAt(run.end, family, values) || family.blocks.empty() ||
      isForOneRow(run.call, context))
    return;
  // `in[0] = malloc(n * m)` may share its family with arrays whose rows are separate.
  const auto isSeparateRow = [&](const Allocation &made) {
    return llvm::any_of(family.blocks, [&](const Block &block) {
      return block.operation.allocation->call == made.call;
    });
  };
  if (!llvm::all_of(context.pointsTo.allocationsBehind(run.end), isSeparateRow) ||
      !isSureToRun(run.call, context))
    return;
  const Size copied = values.size(run.bytes);
  const auto overruns = [&](const Block &block) {
    const Type *element = elementOf(block.target.base->type);
    const Size row =
        values.size(block.width.factors) * Size{static_cast<std::int64_t>(block.unit())};
    Size whole = row;
    for (const CountedLoop &loop : block.nest.loops)
      whole = whole * sizeOf(loop.end, values);
    const auto widest = values.bounds(block.width.factors);
    return !block.width.variesWith && copied != row &&
           (copied == whole || (copied.isComparableTo(row) && copied.constant > row.constant) ||
            (widest && copied.unknowns.empty() &&
             copied.constant > widest->high * static_cast<std::int64_t>(element->size)));
  };
  // Sizes that cannot be compared prove nothing, but a dense block serves either reading.
  family.layout.isDense |= isSizedAsData(run.bytes, family.blocks[0].target.base->type, values);
  if (!llvm::all_of(family.blocks, overruns))
    return;
  family.layout.isDense = true;
  const bool isRepaired = family.isView() ? !family.usage().needsAlignment : isDense(family);
  family.faults.push_back(firstRowFault(
      run, isRepaired ? "the rows now lie end to end in one block" : "", Outcome::Block));
}

} // namespace

void findDeviceTableCopies(FamilyPlan &family, const Plan &plan, const Families &families,
                           const Context &context) {
  const Reading &reading = family.reading;
  std::vector<Size> sizes;
  for (const Operation &row : reading.operations) {
    const auto nest = row.is(Op::MakeRow)
                          ? nestFor(statementOf(row.node), row.target.subscripts, context)
                          : std::nullopt;
    if (!nest || row.allocation->countsElements)
      continue;
    sizes.push_back(context.values.size(row.allocation->size));
    for (const CountedLoop &loop : nest->loops)
      sizes.back() = sizes.back() * sizeOf(loop.end, context.values);
  }
  if (sizes.empty())
    return;
  std::vector<Fault> faults;
  for (const Operation &copy : reading.operations) {
    if (!copy.is(Op::CopyData))
      continue;
    if (!copy.transfer || reading.usage.needsAlignment)
      return;
    if (!llvm::is_contained(sizes, context.values.size({copy.transfer->bytes}))) {
      const FamilyPlan *host = copy.source.base ? plan.of(families.of(copy.source.base)) : nullptr;
      const auto shape = copy.source.base
                             ? shapeOfHostArray(copy.source.base, host, copy.node, context)
                             : std::nullopt;
      if (!shape || isSizedAsData({copy.transfer->bytes}, copy.target.base->type, context.values) ||
          (!host &&
           llvm::none_of(context.values.expanded({copy.transfer->bytes}), measuresPointer)) ||
          !llvm::is_contained(sizes,
                              bytesOf(*shape, elementOf(copy.target.base->type), context.values)))
        return;
      family.deepenedSizes.emplace_back(copy.transfer->bytes, *shape);
    }
    faults.push_back(
        {"table-copied-as-data", copy.node->location, copiedInPlaceOfRows(copy), nowOneBlock});
  }
  family.layout.isDense |= !faults.empty();
  llvm::append_range(family.faults, faults);
}

void findFlatCopyFaults(FamilyPlan &family, const Plan &plan, const Families &families,
                        const Context &context) {
  if (family.space == Space::Host)
    for (const Operation &operation : family.reading.operations)
      if (operation.is(Op::CopyData))
        addTableCopy(operation, family, plan, families, context);
  for (const Run &run : runsOf(family.usage(), context.values)) {
    addFirstRowCopy(run, family, context);
    addFirstVectorCopy(run, family, context);
  }
}

} // namespace flatten::plan
