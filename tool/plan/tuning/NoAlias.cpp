// `__restrict__` lets nvcc keep values in registers and read through the non-coherent cache. A
// wrong promise reads stale data, so every doubt withholds it.
#include "analysis/Levels.h"
#include "plan/tuning/Tuning.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

/// What a kernel does, with all that it calls.
struct KernelSurvey {
  llvm::SetVector<const Decl *> functions;
  llvm::DenseSet<const Family *> reachedOtherwise; ///< Not through the parameters alone.
  bool isOpaque = false;
  bool threadsCooperate = false;
};

KernelSurvey survey(const Decl *kernel, const Families &families) {
  KernelSurvey result;
  result.functions.insert(kernel);
  for (std::size_t next = 0; next < result.functions.size(); ++next)
    walk(result.functions[next]->body, [&](const Node *node) {
      const Decl *slot = slotOf(node);
      if (const Family *family = families.of(slot);
          family && (slot->kind == Decl::Kind::Field || slot->kind == Decl::Kind::Global ||
                     depthOf(node) > family->rank))
        result.reachedOtherwise.insert(family);
      const bool isCall =
          node->is(Kind::Call) || node->is(Kind::Construct) || node->is(Kind::Lambda);
      if (isCall && node->decl && node->decl->body && !node->decl->isVirtual)
        result.functions.insert(node->decl);
      else if (node->is(Kind::Call) && (!node->decl || !node->decl->isLibrary))
        result.isOpaque = true;
      const llvm::StringRef name = libraryName(node);
      result.isOpaque |= node->is(Kind::Launch) || node->is(Operator::Asm) ||
                         name.contains("fence") || name.starts_with("cooperative_groups") ||
                         name.starts_with("cuda::") || (node->type && node->type->isVolatile);
      result.threadsCooperate |= name.contains("sync") || name.contains_insensitive("atomic") ||
                                 name.starts_with("cub::") || name.contains("bar");
    });
  return result;
}

bool mayBeWritten(const Decl *parameter, const FamilyPlan &family, const KernelSurvey &kernel) {
  if (elementOf(parameter->type)->isConst && family.usage().casts.empty() &&
      !family.usage().writesThroughRows)
    return false;
  const auto &accesses = family.usage().accesses;
  const auto isOwn = [&](const ElementAccess &access) {
    return access.place.variable() == parameter;
  };
  const bool isOnlySubscripted = llvm::count_if(accesses, isOwn) == std::ssize(parameter->uses);
  return (!isOnlySubscripted && family.usage().writesThroughRows) ||
         llvm::any_of(accesses, [&](const ElementAccess &access) {
           return kernel.functions.contains(access.node->function) &&
                  (isOwn(access) || !isOnlySubscripted) &&
                  (access.writes || accessOf(access.node) != Access::Read);
         });
}

/// Without a store that a load could be moved across, the promise buys nothing and can cost.
bool hasLoadAfterStore(const KernelSurvey &kernel) {
  std::vector<const Node *> loads;
  std::vector<const Node *> stores;
  for (const Decl *function : kernel.functions)
    walk(function->body, [&](const Node *node) {
      if ((!node->is(Kind::Subscript) && !node->is(Operator::Dereference)) || depthOf(node) > 0 ||
          isArray((*node)[0]->type))
        return;
      const Node *selection = selectionOf(node);
      if (accessOf(selection) != Access::Assign)
        loads.push_back(node);
      if (accessOf(selection) != Access::Read)
        stores.push_back(selection->parent);
    });
  return llvm::any_of(stores, [&](const Node *store) {
    return !store->function->isKernel || llvm::any_of(loads, [&](const Node *load) {
      return !load->function->isKernel || precedes(store, load) ||
             (enclosingLoop(store) && enclosingLoop(load));
    });
  });
}

} // namespace

void proveUnaliased(Plan &plan, const Families &families, const Context &context) {
  llvm::DenseMap<const FamilyPlan *, bool> isTrackable;
  for (const FamilyPlan &family : plan.families)
    isTrackable[&family] = family.isView() && !family.usage().rowsOutliveUse &&
                           family.faults.empty() && exclusiveBlockUses(family, context);
  std::vector<std::pair<const Decl *, const FamilyPlan *>> proven;
  std::vector<Range> refuted;
  for (const Decl *kernel : context.program.functions) {
    if (!kernel->isKernel || kernel->uses.empty())
      continue;
    const KernelSurvey facts = survey(kernel, families);
    const bool pays = hasLoadAfterStore(facts);
    for (const Decl *parameter : kernel->parameters) {
      const FamilyPlan *family = plan.of(families.of(parameter));
      if (!family || parameter->uses.empty())
        continue;
      const bool isWritten = mayBeWritten(parameter, *family, facts);
      const auto isApart = [&](const Decl *other) {
        if (other == parameter || families.of(other) != &family->family())
          return true;
        return depthOf(other->type) <= family->reading.rank &&
               ((!isWritten && !mayBeWritten(other, *family, facts)) ||
                llvm::all_of(kernel->uses, [&](const Node *launch) {
                  return launch->is(Kind::Launch) &&
                         areDistinct(argumentFor(launch, parameter), argumentFor(launch, other),
                                     *family, context);
                }));
      };
      if (pays && isTrackable.lookup(family) && !facts.isOpaque &&
          !(isWritten && facts.threadsCooperate) &&
          depthOf(parameter->type) <= family->reading.rank &&
          !context.values.of(parameter).isWritten &&
          !facts.reachedOtherwise.contains(&family->family()) &&
          llvm::all_of(kernel->parameters, isApart))
        proven.emplace_back(parameter, family);
      else
        refuted.push_back(parameter->where);
    }
  }
  // All instantiations of a template share the one text.
  llvm::copy_if(proven, std::back_inserter(plan.unaliased), [&](const auto &entry) {
    return !llvm::is_contained(refuted, entry.first->where);
  });
}

} // namespace flatten::plan
