#include "plan/Dump.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace flatten::plan {
namespace {

void addStep(llvm::raw_ostream &out, llvm::StringRef what, const Node *node) {
  out << "  " << what;
  if (node->location)
    out << ", line " << node->location.line() << ": "
        << llvm::StringRef(node->location.text()).split('\n').first;
  out << "\n";
}

void addUsage(llvm::raw_ostream &out, const Usage &usage) {
  for (const auto &[applies, name] : std::initializer_list<std::pair<bool, const char *>>{
           {usage.isPermuted, "rows may be permuted"},
           {usage.hasArithmetic, "tables may start inside others"},
           {usage.tableEscapes, "the table escapes"},
           {usage.hasRowPointers, "has row pointers"},
           {usage.rowsOutliveUse, "rows are kept elsewhere"},
           {usage.needsAlignment, "needs aligned rows"},
           {usage.mustStayPageable, "must stay pageable"}})
    if (applies)
      out << "  " << name << "\n";
}

void addFamily(llvm::raw_ostream &out, const FamilyPlan &family) {
  const auto names =
      llvm::map_range(family.family().slots, [](const Decl *slot) { return slot->name; });
  out << "family {" << llvm::join(names, ", ") << "}, rank " << family.reading.rank << ", "
      << nameOf(family.space) << ": " << nameOf(family.outcome) << "\n";
  if (family.blocker)
    out << "  no better because " << explain(family.blocker->reason).name << ", line "
        << (family.blocker->where ? family.blocker->where.line() : 0) << "\n";
  addUsage(out, family.usage());
  for (const Fault &fault : family.faults)
    out << "  fault " << fault.name << "\n";
  for (const Block &block : family.blocks)
    addStep(out, "one block for", block.operation.node);
  for (const Rebinding &rebinding : family.rebindings)
    addStep(out, "an assignment for", rebinding.node);
  for (const BlockRelease &release : family.releases)
    addStep(out, "one release for", release.site.call);
  for (const Node *release : family.rowReleases)
    addStep(out, "a row's release for", release);
  for (const Removal &removal : family.removals)
    addStep(out, removal.wait == Wait::None ? "nothing for" : "a wait for", removal.node);
  if (family.isView())
    out << "  " << (family.layout.innermost ? "transposed" : "row-major") << ": "
        << family.layout.why << "\n";
}

} // namespace

std::string dump(const Plan &plan) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const FamilyPlan &family : plan.families)
    addFamily(out, family);
  out << "across families\n";
  for (const BulkCopy &copy : plan.copies)
    addStep(out,
            !copy.packing.empty() ? "copy without packing"
            : copy.followsLoop    ? "copy after its loop"
                                  : "copy before its loop",
            copy.transfer.call);
  for (const auto &[loop, owner] : plan.awaitedLoops)
    addStep(out, "a wait ahead of", loop);
  for (const auto &promise : plan.unaliased)
    out << "  no alias of " << promise.parameter->name << " in "
        << promise.parameter->function->name << "\n";
  return text;
}

} // namespace flatten::plan
