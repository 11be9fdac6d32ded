#include "rewrite/Summary.h"

#include "analysis/Levels.h"
#include "edit/Spelling.h"
#include "plan/repairs/Shapes.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten {
namespace {

using namespace plan;

constexpr const char *repaired = "; repaired: ";

/// The variable by which the user most likely knows the array.
const Decl *namesake(const FamilyPlan &family, const Program &program) {
  const auto score = [&](const Decl *slot) {
    const bool isLaunched = llvm::any_of(
        slot->uses, [](const Node *use) { return withCasts(use)->parent->is(Kind::Launch); });
    const bool isVariable =
        slot->kind != Decl::Kind::Parameter && slot->kind != Decl::Kind::Function;
    return std::tuple(!slot->name.empty(), isVariable, isLaunched,
                      !slot->function || slot->function == program.main,
                      depthOf(slot->type) == family.reading.rank);
  };
  return *llvm::max_element(family.family().slots,
                            [&](const Decl *a, const Decl *b) { return score(a) < score(b); });
}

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

std::string reasonOf(const FamilyPlan &family) {
  if (family.blocker)
    return std::string(explain(family.blocker->reason).why);
  if (family.isView())
    return "stored " + layoutOf(family) + ": " + family.layout.why;
  return "its rows lie in one allocation";
}

} // namespace

std::vector<Diagnostic> faultsOf(const Plan &plan, bool isApplied) {
  std::vector<Diagnostic> result;
  for (const FamilyPlan &family : plan.families)
    for (const Fault &fault : family.faults) {
      Diagnostic warning{Diagnostic::Level::Warning, fault.name, fault.where, fault.wrong,
                         fault.notes};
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

void summarize(const Plan &plan, const Program &program, RewriteResult &result) {
  const std::array verdicts{"is now a pitched view", "keeps its table and is now one block",
                            "keeps its rows, which are now copied in bulk", "is unchanged"};
  for (const FamilyPlan &family : plan.families) {
    result.faultRemains |=
        llvm::any_of(family.faults, [](const Fault &fault) { return fault.repair.empty(); });
    if (!family.isReported)
      continue;
    const Decl *name = namesake(family, program);
    const auto outcome = static_cast<std::size_t>(family.outcome);
    const ArrayReport &entry = result.arrays.emplace_back(
        ArrayReport{name->name, name->where, family.reading.rank, nameOf(family.space),
                    nameOf(family.outcome), reasonOf(family), layoutOf(family)});
    Diagnostic remark{Diagnostic::Level::Remark, entry.outcome, entry.where,
                      "'" + entry.name + "' (" + shapeOf(family) + ", " + entry.space + ") " +
                          verdicts[outcome]};
    if (family.isView())
      remark.message += ", " + entry.reason;
    if (family.blocker) {
      const Explanation explanation = explain(family.blocker->reason);
      remark.message += ": " + entry.reason;
      remark.notes.push_back(
          {family.blocker->where ? family.blocker->where : entry.where,
           std::string(explanation.name) + ": " + std::string(explanation.wayOut)});
    }
    result.diagnostics.push_back(std::move(remark));
  }
}

} // namespace flatten
