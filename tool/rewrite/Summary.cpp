#include "rewrite/Summary.h"

#include "analysis/Levels.h"
#include "edit/Spelling.h"
#include "plan/repairs/Repairs.h"
#include "plan/repairs/Shapes.h"
#include "rewrite/Names.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten {
namespace {

using namespace plan;

constexpr const char *repaired = "; repaired: ";

std::string shapeOf(const FamilyPlan &family) {
  Shape shape;
  std::string unit;
  if (!family.blocks.empty()) {
    const Block &block = family.blocks.front();
    for (const CountedLoop &loop : block.nest.loops)
      shape.push_back(loop.end);
    for (const Node *factor : block.width.factors)
      shape.push_back({factor});
    unit = block.width.inBytes ? " bytes of" : "";
  } else if (!family.reshapings.empty()) {
    shape = family.reshapings.front().shape;
  }
  const std::string element = elementOf(family.family().slots.front()->type)->name;
  if (shape.size() < family.reading.rank)
    return std::to_string(family.reading.rank) + "D " + element;
  return describe(shape) + unit + " " + element;
}

std::string layoutOf(const FamilyPlan &family) {
  if (!family.isView())
    return {};
  return family.layout.innermost ? "transposed" : "row-major";
}

/// Only the allocator of the program's own block changes.
bool isPinnedInPlace(const FamilyPlan &family) {
  return family.outcome == Outcome::Block && family.blocks.empty() && !family.flatBlocks.empty();
}

const char *verdictOf(const FamilyPlan &family) {
  if (isPinnedInPlace(family))
    return "keeps its table";
  if (!family.pooled.empty())
    return "keeps its row pointers, and its rows now share blocks";
  const std::array verdicts{"is now a pitched view", "keeps its table and is now one block",
                            "keeps its rows, which are now copied in bulk", "is unchanged"};
  return verdicts[static_cast<std::size_t>(family.outcome)];
}

std::vector<Diagnostic::Note> waysOutOf(const FamilyPlan &family, const Range &array) {
  if (!family.blocker)
    return {};
  std::vector<Diagnostic::Note> notes;
  std::set<Reason> told;
  for (const Blocker &blocker :
       llvm::concat<const Blocker>(llvm::ArrayRef(*family.blocker), family.otherBlockers)) {
    const Explanation explanation = explain(blocker.reason);
    // The remark itself gives the first cause.
    const std::string cause = notes.empty() ? "" : "also, " + std::string(explanation.why) + "; ";
    if (told.insert(blocker.reason).second)
      notes.push_back(
          {blocker.where ? blocker.where : array,
           std::string(explanation.name) + ": " + cause + std::string(explanation.wayOut)});
  }
  return notes;
}

const Node *releaseOfTableAlone(const FamilyPlan &family) {
  const Reading &reading = family.reading;
  const auto release = llvm::find_if(
      reading.operations, [](const Operation &operation) { return operation.is(Op::FreeTable); });
  const bool leaks = release != reading.operations.end() && !family.blocks.empty() &&
                     family.faults.empty() && !reading.usage.rowsOutliveUse &&
                     reading.context->pointsTo.releasesOf(reading.usage.rows).empty() &&
                     !reading.has(Op::FreeRow) && reading.usage.indirectFrees.empty();
  return leaks ? release->node : nullptr;
}

std::string reasonOf(const FamilyPlan &family) {
  if (family.blocker)
    return std::string(explain(family.blocker->reason).why);
  if (family.isView())
    return "stored " + layoutOf(family) + ": " + family.layout.why;
  if (family.outcome == Outcome::Packed)
    return "its rows belong to structs";
  if (!family.pooled.empty())
    return "its rows share allocations";
  return isPinnedInPlace(family) ? "it is already flat, and its block now copies faster"
                                 : "its rows lie in one allocation";
}

} // namespace

std::vector<Diagnostic> faultsOf(const Plan &plan, bool isApplied) {
  std::vector<Diagnostic> result;
  for (const FamilyPlan &family : plan.families)
    for (const Fault &fault : family.faults) {
      if (!isApplied && fault.name == pitchFault)
        continue;
      Diagnostic warning{Diagnostic::Level::Warning, fault.name, fault.where, fault.wrong,
                         fault.notes};
      if (&fault == &family.faults.front())
        warning.consequences = usesOfMemory(family);
      if (isApplied)
        warning.message += fault.repair.empty() ? "; not repaired" : repaired + fault.repair;
      else if (!fault.repair.empty())
        warning.notes.push_back(
            {fault.where, "flatten-rewrite repairs this when run without --check"});
      if (llvm::none_of(result, [&](const Diagnostic &known) {
            return known.where == warning.where && known.name == warning.name;
          }))
        result.push_back(std::move(warning));
    }
  return result;
}

bool tellsOfRepair(const Diagnostic &diagnostic) {
  return diagnostic.message.find(repaired) != std::string::npos;
}

void qualifyRepairs(std::vector<Diagnostic> &diagnostics) {
  const std::string_view word = repaired;
  for (Diagnostic &diagnostic : diagnostics)
    if (tellsOfRepair(diagnostic))
      diagnostic.message.replace(diagnostic.message.find(word), word.size(),
                                 "; changed, though other faults remain: ");
}

void summarize(const Plan &plan, RewriteResult &result) {
  for (const FamilyPlan &family : plan.families) {
    result.faultRemains |=
        llvm::any_of(family.faults, [](const Fault &fault) { return fault.repair.empty(); });
    if (!family.isReported)
      continue;
    const Decl *name = namesakeOf(family);
    const ArrayReport &entry = result.arrays.emplace_back(
        ArrayReport{name->name, name->where, family.reading.rank, nameOf(family.space),
                    nameOf(family.outcome), reasonOf(family), layoutOf(family)});
    Diagnostic remark{Diagnostic::Level::Remark, entry.outcome, entry.where,
                      "'" + fullNameOf(name) + "' (" + shapeOf(family) + ", " + entry.space + ") " +
                          verdictOf(family)};
    if (family.isView())
      remark.message += ", " + entry.reason;
    else if (family.blocker || isPinnedInPlace(family))
      remark.message += ": " + entry.reason;
    if (const std::string siblings = siblingsOf(name, family); !siblings.empty())
      remark.message += "; the same goes for " + siblings;
    remark.notes = waysOutOf(family, entry.where);
    result.diagnostics.push_back(std::move(remark));
    if (const Node *release = releaseOfTableAlone(family))
      result.diagnostics.push_back(
          {Diagnostic::Level::Remark, "rows-leak", release->location,
           "this frees only the table of '" + fullNameOf(name) + "'; nothing frees its rows"});
  }
}

} // namespace flatten
