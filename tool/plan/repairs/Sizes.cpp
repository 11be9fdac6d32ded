// Tables that are sized by their element, and rows that are sized by a pointer.
#include "analysis/Levels.h"
#include "plan/repairs/Repairs.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

constexpr std::uint64_t pointerSize = 8;

/// The two factors of `n * sizeof(T)`, where a T is smaller than a pointer.
std::optional<std::pair<const Node *, const Node *>> countAndSmallSize(const Product &bytes,
                                                                       const Values &values) {
  const Product factors = values.expanded(bytes);
  const auto size =
      llvm::find_if(factors, [](const Node *factor) { return factor->is(Kind::SizeOf); });
  if (factors.size() != 2 || size == factors.end() || (*size)->operandType->size >= pointerSize)
    return std::nullopt;
  return std::pair(factors[size == factors.begin() ? 1 : 0], *size);
}

bool fillsThatMany(const Operation &table, const Size &count, const Reading &reading,
                   const Context &context) {
  const bool isCopiedInto = llvm::any_of(reading.operations, [&](const Operation &copy) {
    return copy.is(Op::CopyTable) && copy.target.key() == table.target.key() &&
           entriesOf(copy, context.values) == entriesOf(table, context.values);
  });
  return llvm::any_of(reading.operations, [&](const Operation &store) {
    if (!(store.is(Op::MakeRow) || store.is(Op::SetEntry)) ||
        store.node->function != table.node->function)
      return false;
    const auto nest = nestFor(statementOf(store.node), store.target.subscripts, context);
    const std::size_t level = table.target.subscripts.size();
    return nest && level < nest->loops.size() && !nest->loops[level].end.atMost &&
           (isCopiedInto || store.target.whole().key() == table.target.whole().key()) &&
           sizeOf(nest->loops[level].end, context.values) == count;
  });
}

/// Changing the `sizeof` changes nothing but the sizes of tables.
bool onlySizesTables(const Node *size, const Reading &reading) {
  const auto isInTable = [&](const Node *node) {
    return llvm::any_of(reading.operations, [&](const Operation &operation) {
      return (operation.is(Op::MakeTable) || operation.is(Op::CopyTable)) &&
             isWithin(node, operation.node);
    });
  };
  const Node *user = size;
  while (user->parent && !user->is(Kind::Declare))
    user = user->parent;
  return isInTable(size) || (user->is(Kind::Declare) && llvm::all_of(user->decl->uses, isInTable));
}

} // namespace

bool measuresPointer(const Node *factor) {
  return factor->is(Kind::SizeOf) && depthOf(factor->operandType) > 0;
}

void findUndersizedTable(FamilyPlan &family, const Context &context) {
  const Reading &reading = family.reading;
  for (const Operation &table : reading.operations) {
    if (!table.is(Op::MakeTable) || !table.allocation || table.allocation->countsElements)
      continue;
    const auto factors = countAndSmallSize(table.allocation->size, context.values);
    if (!factors || !fillsThatMany(table, context.values.size({factors->first}), reading, context))
      continue;
    // A copy of the table that is sized alike would still move only a part of it.
    std::vector<const Node *> sizes{factors->second};
    for (const Operation &copy : reading.operations)
      if (const auto copied = copy.is(Op::CopyTable)
                                  ? countAndSmallSize({copy.transfer->bytes}, context.values)
                                  : std::nullopt)
        sizes.push_back(copied->second);
    const bool isOwn =
        llvm::all_of(sizes, [&](const Node *size) { return onlySizesTables(size, reading); });
    llvm::append_range(family.undersized, sizes);
    family.faults.push_back({"table-too-small", table.node->location,
                             "this table holds pointers, but it is sized with " +
                                 quoted(factors->second) + ", so it has no room for all its rows",
                             "it now has room for every row",
                             isOwn ? Outcome::Packed : Outcome::Pitched});
  }
}

void narrowOversizedRows(FamilyPlan &family, const Families &families, const Context &context) {
  const auto isForDeviceTable = [&](const Operation &copy) {
    const Family *other = copy.source.base ? families.of(slotOf(copy.source.base)) : nullptr;
    return copy.transfer && copy.transfer->byCuda && other && reachesKernel(*other) &&
           llvm::any_of(context.values.expanded({copy.transfer->bytes}), measuresPointer);
  };
  const auto copies = llvm::make_filter_range(
      family.reading.operations, [](const Operation &copy) { return copy.is(Op::CopyData); });
  if (family.space != Space::Host || copies.empty() || !llvm::all_of(copies, isForDeviceTable))
    return;
  for (Block &block : family.blocks) {
    Product &factors = block.width.factors;
    if (!block.width.inBytes || factors.size() != 2 ||
        llvm::count_if(factors, measuresPointer) != 1 ||
        elementOf(block.target.base->type)->size > pointerSize)
      continue;
    llvm::erase_if(factors, measuresPointer);
    block.width.inBytes = false;
  }
}

} // namespace flatten::plan
