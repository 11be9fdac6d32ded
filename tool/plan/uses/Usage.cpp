#include "plan/uses/Usage.h"

#include "analysis/Levels.h"
#include "plan/uses/InactiveCode.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

/// Marks what the operation accounts for. Its subscripts and bases may hold further uses.
void claim(const Operation &operation, Claimed &claimed) {
  Claimed operands;
  for (const Place *place : {&operation.target, &operation.source}) {
    operands.insert_range(place->subscripts);
    if (place->base)
      operands.insert_range(place->base->children);
  }
  // The source of an entry is a value like any other, and so is the result of a call.
  const bool sourceFlows = operation.is(Op::SetEntry) && !operation.transfer;
  std::vector<const Node *> pending{operation.node};
  if (operation.store)
    pending.push_back(operation.store);
  while (!pending.empty()) {
    const Node *node = pending.back();
    pending.pop_back();
    claimed.insert(node);
    for (const Node *child : node->children)
      if (!operands.contains(child) || (child->parent->is(Operator::Dereference) && isTable(child)))
        if (!sourceFlows || child != operation.source.base || !child->is(Kind::Call))
          pending.push_back(child);
  }
}

void claim(const InlineTables &tables, Claimed &claimed) {
  const auto add = [&](const Node *node) { claimed.insert(node); };
  for (const Node *node : llvm::concat<const Node *const>(tables.links, tables.tablePointers))
    walk(node, add);
  for (const Decl *kernel : tables.kernels)
    walk(kernel->body, add);
  for (const InlineTables::DataStart &start : tables.dataStarts)
    for (const Node *part : start.pointer->children)
      walk(part, add);
}

/// The runtime's blocks are not ordered by a stream, so graphs and pools would miss them.
void checkStreamOrder(Reading &reading, const Program &program) {
  const auto isOrdered = [](const Node *node) {
    return calls(node, {"cudaMallocAsync", "cudaFreeAsync"});
  };
  if (llvm::none_of(reading.usage.indirectFrees, isOrdered) &&
      llvm::none_of(reading.operations,
                    [&](const Operation &operation) { return isOrdered(operation.node); }))
    return;
  walk(program, [&](const Node *node) {
    if (const llvm::StringRef name = libraryName(node);
        name.contains("Capture") || name.contains("MemPool"))
      reading.usage.forbidBoth(Reason::UnusualAllocation, node->location);
  });
}

} // namespace

void Usage::forbidViews(Reason reason, Range where) {
  if (!noViews)
    noViews = {reason, where};
}

void Usage::forbidBoth(Reason reason, Range where) {
  forbidViews(reason, where);
  if (!noBlocks)
    noBlocks = {reason, where};
}

bool Reading::has(Op kind) const {
  return llvm::any_of(operations, [&](const Operation &operation) { return operation.is(kind); });
}

Reading read(const Family &family, unsigned rank, const Families &families,
             const InactiveCode &inactive, const Context &context, std::deque<Node> &references) {
  Reading reading{&family, rank, findOperations(family, rank, families, context, references)};
  Claimed claimed;
  for (const Operation &operation : reading.operations)
    claim(operation, claimed);
  reading.inlineTables = findInlineTables(family, rank, reading.operations, context);
  if (reading.inlineTables)
    claim(*reading.inlineTables, claimed);
  checkSlots(reading, context);
  claimTables(reading, claimed, families, context);
  inactive.check(reading);
  checkStreamOrder(reading, context.program);
  return reading;
}

} // namespace flatten::plan
