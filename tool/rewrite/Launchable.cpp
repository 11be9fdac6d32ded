#include "rewrite/Launchable.h"

#include "edit/Render.h"
#include "plan/tuning/Registers.h"

#include <llvm/ADT/MapVector.h>

namespace flatten {
namespace {

using namespace plan;

/// The families to lower, and why.
using Setbacks = llvm::MapVector<const FamilyPlan *, Blocker>;

struct Comparison {
  bool spillsMore = false;
  /// If fewer threads fit than before: the registers with which all would. Else 0.
  unsigned registersAllowed = 0;
};

/// Names change with the types of parameters, so instances are paired by their size.
KernelUsages instancesOf(const Decl *kernel, KernelUsages usages) {
  std::erase_if(usages, [&](const KernelUsage &usage) { return usage.kernel != kernel->name; });
  std::ranges::sort(usages, {}, [](const KernelUsage &usage) {
    return std::tie(usage.architecture, usage.registers, usage.spilledBytes);
  });
  return usages;
}

/// Empty if the compiler has not told of the kernel.
std::optional<Comparison> compare(const KernelBound &bound, const KernelUsages &original,
                                  const KernelUsages &rewritten) {
  const KernelUsages before = instancesOf(bound.kernel, original);
  const KernelUsages after = instancesOf(bound.kernel, rewritten);
  if (before.empty() || before.size() != after.size())
    return std::nullopt;
  Comparison result;
  unsigned mostNeeded = 0;
  bool isTooLarge = false;
  for (const auto &[old, now] : llvm::zip(before, after)) {
    const unsigned needed = std::min(bound.threadsInDoubt, threadsFitting(old.registers));
    mostNeeded = std::max(mostNeeded, needed);
    isTooLarge |= threadsFitting(now.registers) < needed;
    result.spillsMore |= now.spilledBytes > old.spilledBytes;
  }
  if (isTooLarge)
    result.registersAllowed = registersFitting(mostNeeded);
  return result;
}

bool isSpelled(const KernelBound &bound) {
  return bound.attribute.starts_with("__launch_bounds__");
}

/// Takes the next bound to try, in this order: the launch's own constants, none, and the registers
/// that the original's widest block leaves. False if none is left.
bool tryNext(KernelBound &bound, const Comparison &comparison) {
  if (isSpelled(bound)) {
    bound.attribute.clear();
    return true;
  }
  if (!bound.attribute.empty() || !bound.takesBound || comparison.spillsMore)
    return false;
  bound.attribute = "__maxnreg__(" + std::to_string(comparison.registersAllowed) + ")";
  return true;
}

auto inDoubt(Plan &plan) {
  return llvm::make_filter_range(
      plan.bounded, [](const KernelBound &bound) { return bound.threadsInDoubt != 0; });
}

class Fitting {
public:
  Fitting(Attempt &attempt, const Planner &planner, const RewriteOptions &options)
      : attempt(attempt), planner(planner), options(options) {}

  Setbacks run() {
    std::vector<KernelBound> &bounds = attempt.plan->bounded;
    bounds = planBounds(
        *attempt.plan, [&](const SourceFile *file) { return options.compiler.capOf(file->path); },
        planner.context());
    for (const KernelBound &bound : inDoubt(*attempt.plan)) {
      filesInDoubt.insert(bound.kernel->where.file->path);
      firstAttributes[bound.kernel] = bound.attribute;
    }
    if (!filesInDoubt.empty())
      original = options.compiler.measure(filesInDoubt, {});
    for (bool isSettled = bounds.empty(); !isSettled && setbacks.empty();)
      isSettled = write() && (filesInDoubt.empty() || suitsCompiler());
    return std::move(setbacks);
  }

private:
  bool write() {
    edit::Rendered rendered = edit::render(*attempt.plan, planner, options.keepSubscripts);
    for (const edit::Problem &problem : rendered.problems)
      setbacks.insert({problem.owner, problem.blocker});
    attempt.texts = std::move(rendered.texts);
    return rendered.problems.empty();
  }

  bool suitsCompiler() {
    const auto rewritten =
        original ? options.compiler.measure(filesInDoubt, attempt.texts) : std::nullopt;
    if (!original || !rewritten) {
      retreat();
      return false;
    }
    bool suits = true;
    for (KernelBound &bound : inDoubt(*attempt.plan)) {
      const std::optional<Comparison> comparison = compare(bound, *original, *rewritten);
      if (comparison && !comparison->spillsMore &&
          (comparison->registersAllowed == 0 || isSpelled(bound)))
        continue;
      suits = false;
      if (!comparison || !(tryNext(bound, *comparison) || startOverWithAliases(bound)))
        giveUp(bound, comparison ? Reason::Registers : Reason::RegistersUnknown);
    }
    return suits;
  }

  /// FLATTEN_RESTRICT lets the compiler keep loaded values across stores, which takes registers.
  /// False if the kernel has none to give up.
  bool startOverWithAliases(KernelBound &bound) {
    bound.attribute = firstAttributes.lookup(bound.kernel);
    return std::erase_if(attempt.plan->unaliased, [&](const auto &entry) {
             return entry.parameter->function->where == bound.kernel->where;
           }) != 0;
  }

  /// After a build that failed. nvlink refuses a bound that a callee in another file exceeds.
  void retreat() {
    const auto isBounded = [](const KernelBound &bound) { return !bound.attribute.empty(); };
    const bool blamesBounds = original && llvm::any_of(inDoubt(*attempt.plan), isBounded);
    for (KernelBound &bound : inDoubt(*attempt.plan))
      if (!blamesBounds)
        giveUp(bound, Reason::RegistersUnknown);
      else if (isBounded(bound) && !tryNext(bound, {}))
        giveUp(bound, Reason::Registers);
  }

  void giveUp(const KernelBound &bound, Reason reason) {
    for (const FamilyPlan *owner : bound.owners)
      setbacks.insert({owner, {reason, bound.kernel->where}});
  }

  Attempt &attempt;
  const Planner &planner;
  const RewriteOptions &options;
  std::set<std::string> filesInDoubt;
  llvm::DenseMap<const Decl *, std::string> firstAttributes;
  std::optional<KernelUsages> original;
  Setbacks setbacks;
};

} // namespace

Attempt launchable(Planner &planner, const RewriteOptions &options, Attempt attempt) {
  while (true) {
    const Setbacks setbacks = Fitting(attempt, planner, options).run();
    if (setbacks.empty())
      return attempt;
    for (const auto &[family, blocker] : setbacks)
      planner.lower(*family, blocker);
    attempt = writable(planner, options.keepSubscripts);
  }
}

std::vector<Diagnostic> remarksOnBounds(const Plan &plan) {
  std::vector<Diagnostic> remarks;
  for (const KernelBound &bound : plan.bounded)
    if (!bound.attribute.empty())
      remarks.push_back({.name = "kernel-bound",
                         .where = bound.kernel->where,
                         .message = "'" + bound.kernel->name + "' gets " + bound.attribute +
                                    ", so that its launches still find enough registers; the "
                                    "bound overrides -maxrregcount"});
  return remarks;
}

} // namespace flatten
