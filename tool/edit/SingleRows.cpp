// Writes the calls for rows that move one by one. C and C++ spell them alike but for a prefix.
#include "analysis/Levels.h"
#include "edit/Spelling.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::edit {
namespace {

using namespace plan;

/// The end of the batch in the error check of one of its calls, as in `CHECK(end_batch())`.
Code checked(const Code &end, const Batch &batch, const Values &values) {
  for (const Node *call : batch.calls) {
    const std::optional<Site> site = isWithin(call, batch.loop) ? siteOf(call) : std::nullopt;
    if (!site || site->status || !site->checks.empty() || site->own.size() != 1 ||
        site->own.front()->is(Kind::If))
      continue;
    const Node *statement = site->own.front();
    // In `check(copy(...), job->name)`, `job` may be null once the loop is over.
    const auto staysInLoop = [&](const Node *node) {
      if (isWithin(node, call) || !node->isAny(Kind::Ref, Kind::This))
        return false;
      const Node *declaration = node->decl ? values.declarationOf(node->decl) : nullptr;
      return !(node->decl && node->decl->isLibrary) &&
             !(declaration && isWithin(declaration, statement));
    };
    const Range &whole = statement->location;
    if (!whole.contains(call->range) || jumpsOut(statement) || findIn(statement, staysInLoop))
      continue;
    return std::string(Range{whole.file, whole.begin, call->range.begin}.text()) + end +
           std::string(Range{whole.file, call->range.end, whole.end}.text());
  }
  return end;
}

void draftPool(Draft &draft, const FamilyPlan &family, const Plan &plan,
               const std::set<Range, ByPosition> &batched) {
  for (const Node *call : family.pooled) {
    const bool isManaged = asAllocation(call)->space == Space::Managed ||
                           llvm::any_of(plan.families, [&](const FamilyPlan &repaired) {
                             return llvm::is_contained(repaired.madeManaged, call);
                           });
    const std::string name =
        runtimeName(isManaged ? "managed_alloc_row" : "device_alloc_row", call);
    // The flag is the default one, but C must write it.
    if (call->children.size() > 2 && !call->argument(2)->isImplicit)
      draft.replace(call, edit::call(name, {call->argument(0), call->argument(1)}));
    else
      renameCallee(draft, call, name);
  }
  for (const Node *call : family.pooledFrees)
    if (!batched.contains(call->range))
      renameCallee(draft, call, runtimeName("device_free_row", call));
}

/// The number of rows and that of columns, which may be a function of the row.
std::vector<Code> countsOf(const Nest &nest, Draft &draft) {
  const CountedLoop &rows = nest.loops.front();
  const CountedLoop &columns = nest.loops.back();
  if (!mentions(columns.end.node, rows.index))
    return {countOf(rows, nest, draft.owner), countOf(columns, nest, draft.owner)};
  for (const Node *use : rows.index->uses)
    if (isWithin(use, columns.end.node))
      draft.lambdaIndices.insert(use);
  return {countOf(rows, nest, draft.owner), lambdaOf(rows.index, spell(columns.end, draft.owner))};
}

Code concatenate(const Concatenation &loop, Draft &draft) {
  Code flat = operand(loop.flat, Beside::Sum);
  if (isVector(loop.flat->type) && !loop.grows)
    flat = operand(loop.flat, Beside::Postfix) + ".data()";
  if (loop.cursor && !loop.cursor->type->element)
    flat += " + " + Code(loop.cursor);
  std::vector<Code> arguments{flat};
  arguments.insert(loop.packs ? arguments.end() : arguments.begin(),
                   tableArgument({loop.table}, draft.owner));
  if (loop.counts)
    llvm::append_range(arguments, countsOf(*loop.counts, draft));
  if (loop.grows)
    return runtime("append", arguments);
  const Code move = runtime(loop.packs ? "pack" : "unpack", arguments);
  return loop.cursor ? Code(loop.cursor) + " += " + move : move;
}

} // namespace

std::string runtimeName(const std::string &function, const Node *at) {
  return (at->location.file->seenAsC ? "flatten_" : "flatten_rt::") + function;
}

void draftSingleRows(Draft &draft, const Plan &plan, const Values &values) {
  std::set<Range, ByPosition> batched;
  for (const Batch &batch : plan.batches) {
    draft.owner = batch.owners.front();
    const Node *loop = batch.loop;
    draft.insert(loop, false, call(runtimeName("begin_batch", loop), {}), loop);
    draft.insert(loop, true, checked(call(runtimeName("end_batch", loop), {}), batch, values),
                 loop);
    for (const Node *call : batch.calls) {
      renameCallee(draft, call, runtimeName(asRelease(call) ? "batch_free" : "batch_copy", call));
      batched.insert(call->range);
    }
  }
  for (const FamilyPlan &family : plan.families) {
    draft.owner = &family;
    draftPool(draft, family, plan, batched);
    for (const Concatenation &loop : family.concatenations) {
      draft.insert(loop.loop, false, concatenate(loop, draft), loop.loop);
      draft.remove(loop.loop);
    }
  }
}

} // namespace flatten::edit
