// `__restrict__` lets nvcc keep values in registers and read through the non-coherent cache. A
// wrong promise reads stale data, so every doubt withholds it.
#include "analysis/Levels.h"
#include "plan/tuning/Tuning.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

/// What a kernel does, with all that it calls.
struct KernelSurvey {
  Functions functions;
  /// What it can reach other than through a parameter that is a table.
  Cells reachedOtherwise;
  std::vector<const ElementAccess *> accesses;
  bool isOpaque = false;
  bool threadsCooperate = false;
};

KernelSurvey survey(const Decl *kernel, const Plan &plan, const Families &families,
                    const Context &context) {
  const PointsTo &pointsTo = context.pointsTo;
  KernelSurvey result{context.calls.reachedFrom(kernel->body)};
  result.functions.insert(kernel);
  const Effects::Summary &effects = context.effects.of(kernel->body);
  result.isOpaque = effects.has(Role::Fence | Role::Launches | Role::Unknown);
  result.threadsCooperate = effects.has(Role::Barrier | Role::Atomic);

  // Globals, variables that a lambda has captured, and the other parameters.
  Cells roots;
  for (const Cell cell : effects.reads)
    if (const Decl *variable = pointsTo.variableOf(cell);
        variable && variable->kind != Decl::Kind::Function &&
        (variable->isStaticLocal || !result.functions.contains(variable->function)) &&
        !(variable->function && runsOnDevice(variable->function) && !variable->isStaticLocal))
      roots.set(cell);
  for (const Decl *parameter : kernel->parameters)
    if (const FamilyPlan *family = plan.of(families.of(parameter));
        !family || depthOf(parameter->type) > family->reading.rank)
      roots |= pointsTo.cellsOf(parameter);
  result.reachedOtherwise = pointsTo.reachableFrom(pointsTo.contentOf(pointsTo.overlapping(roots)));
  return result;
}

bool mayBeWritten(const Decl *parameter, const FamilyPlan &family, const KernelSurvey &kernel) {
  if (elementOf(parameter->type)->isConst && family.usage().casts.empty() &&
      !family.usage().writesThroughRows)
    return false;
  const auto accesses = llvm::make_pointee_range(kernel.accesses);
  const auto isOwn = [&](const ElementAccess &access) {
    return access.place.variable() == parameter;
  };
  const bool isOnlySubscripted = llvm::count_if(accesses, isOwn) == std::ssize(parameter->uses);
  return (!isOnlySubscripted && family.usage().writesThroughRows) ||
         llvm::any_of(accesses, [&](const ElementAccess &access) {
           return family.family().has(slotOf(access.place.base)) &&
                  (isOwn(access) || !isOnlySubscripted) &&
                  (access.writes || accessOf(access.node) != Access::Read);
         });
}

/// Without a store that a load could be moved across, the promise buys nothing and can cost.
bool hasLoadAfterStore(const KernelSurvey &kernel, const Context &context) {
  std::vector<const Node *> loads;
  std::vector<const Node *> stores;
  std::set<const Decl *> roots;
  for (const Decl *function : kernel.functions)
    walk(function->body, [&](const Node *node) {
      if ((!node->is(Kind::Subscript) && !node->is(Operator::Dereference)) || depthOf(node) > 0 ||
          isArray(node->children.front()->type))
        return;
      roots.insert(rootOf(node));
      const Node *selection = selectionOf(node);
      if (accessOf(selection) != Access::Assign)
        loads.push_back(node);
      if (accessOf(selection) != Access::Read)
        stores.push_back(selection->parent);
    });
  // `a[i][j] += a[i - 1][j];` has no second array to be told from.
  const Decl *first = loads.empty() ? nullptr : rootOf(loads.front());
  if (first && first->kind == Decl::Kind::Parameter && first->function->isKernel &&
      roots.size() == 1)
    return false;
  return llvm::any_of(stores, [&](const Node *store) {
    return !store->function || !store->function->isKernel ||
           llvm::any_of(loads, [&](const Node *load) {
             return !load->function || !load->function->isKernel ||
                    context.flow.mayPrecede(store, load);
           });
  });
}

/// Whether no launch passes the same array for another parameter, unless both are only read.
bool isApartFromOthers(const Decl *parameter, const FamilyPlan &family, const KernelSurvey &facts,
                       const Origins &origins, const Context &context) {
  const Decl *kernel = parameter->function;
  const Cells rows = context.pointsTo.reachableFrom(
      context.pointsTo.contentOf(context.pointsTo.cellsOf(parameter)));
  if (context.pointsTo.mayOverlap(rows, facts.reachedOtherwise))
    return false;
  const bool isWritten = mayBeWritten(parameter, family, facts);
  if (isWritten && facts.threadsCooperate)
    return false;
  return llvm::all_of(kernel->parameters, [&](const Decl *other) {
    if (other == parameter || !isTable(other->type))
      return true;
    // A table of another type may have been given the same rows.
    if (!family.family().has(other))
      return !context.pointsTo.mayOverlap(
          rows, context.pointsTo.reachableFrom(
                    context.pointsTo.contentOf(context.pointsTo.cellsOf(other))));
    return (!isWritten && !mayBeWritten(other, family, facts)) ||
           llvm::all_of(kernel->uses, [&](const Node *launch) {
             return launch->is(Kind::Launch) &&
                    origins.areDistinct(argumentFor(launch, parameter), argumentFor(launch, other));
           });
  });
}

} // namespace

Origins originsOf(const FamilyPlan &family, const Context &context) {
  NewStores planned{.byReference = family.byReference};
  for (const Block &block : family.blocks)
    planned.stores[block.target.key()].push_back({block.operation.node, true});
  for (const Reshaping &reshaping : family.reshapings)
    planned.stores[reshaping.operation.target.key()].push_back({reshaping.operation.node, true});
  for (const Rebinding &step : family.rebindings)
    if (step.address || step.source.base)
      planned.stores[step.target.key()].push_back(
          {step.node, step.address.has_value(),
           step.source.subscripts.empty() ? step.source.base : nullptr,
           step.source.throughPointer});
  for (const Operation &operation : family.reading.operations)
    if (!operation.is(Op::CopyHandle) && !operation.is(Op::Holder) &&
        !operation.node->is(Kind::Declare))
      walk(operation.node, [&](const Node *node) { planned.replaced.insert(node); });
  return {std::move(planned), context};
}

void proveUnaliased(Plan &plan, const Families &families, const Context &context) {
  std::map<const FamilyPlan *, Origins> trackable;
  for (const FamilyPlan &family : plan.families)
    // The promise is checked by comparing `data`, which renumbering moves out of the block.
    if (family.isView() && !family.usage().rowsOutliveUse && family.faults.empty() &&
        family.renumberings.empty() && exclusiveBlockUses(family, context))
      trackable.emplace(&family, originsOf(family, context));

  llvm::DenseMap<const Decl *, std::vector<const ElementAccess *>> accessesByFunction;
  for (const FamilyPlan &family : plan.families)
    for (const ElementAccess &access : family.usage().accesses)
      accessesByFunction[access.node->function].push_back(&access);

  std::vector<NoAlias> proven;
  std::set<std::pair<const SourceFile *, unsigned>> refuted;
  for (const Decl *kernel : context.program.functions) {
    if (!kernel->isKernel || kernel->uses.empty() || trackable.empty())
      continue;
    KernelSurvey facts = survey(kernel, plan, families, context);
    for (const Decl *function : facts.functions)
      llvm::append_range(facts.accesses, accessesByFunction.lookup(function));
    const bool mayPay = !facts.isOpaque && hasLoadAfterStore(facts, context);
    for (const Decl *parameter : kernel->parameters) {
      const FamilyPlan *family = plan.of(families.of(parameter));
      if (!family || parameter->uses.empty())
        continue;
      const auto origins = trackable.find(family);
      if (mayPay && origins != trackable.end() &&
          depthOf(parameter->type) <= family->reading.rank &&
          !context.values.of(parameter).isWritten &&
          isApartFromOthers(parameter, *family, facts, origins->second, context))
        proven.push_back({parameter, family, mayBeWritten(parameter, *family, facts)});
      else
        refuted.emplace(parameter->where.file, parameter->where.begin);
    }
  }
  // All instantiations of a template share the one text.
  llvm::copy_if(proven, std::back_inserter(plan.unaliased), [&](const auto &entry) {
    return !refuted.contains({entry.parameter->where.file, entry.parameter->where.begin});
  });
}

} // namespace flatten::plan
