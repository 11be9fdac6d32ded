// A view starts as null where its table started with a value. Mostly nothing can tell.
#include "edit/Spelling.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::edit {
namespace {

using namespace plan;

/// A statement beside which a view is given its first value.
struct Setting {
  const Node *beside = nullptr;
  bool isAfter = false;
};

/// A local view, with the staging tables that now go by its name.
struct LocalView {
  std::vector<const Decl *> variables;
  std::vector<Setting> settings;
};

const Decl *wholeVariableOf(const Place &place, const FamilyPlan &family) {
  const Place survivor = survivorOf(place, &family);
  return survivor.base && survivor.base->is(Kind::Ref) && survivor.subscripts.empty()
             ? survivor.variable()
             : nullptr;
}

bool assignsItself(const Rebinding &rebinding, const FamilyPlan &family) {
  return rebinding.source.base && !rebinding.source.base->is(Kind::Null) &&
         survivorOf(rebinding.source, &family).key() == survivorOf(rebinding.target, &family).key();
}

llvm::DenseMap<const Decl *, LocalView> localViewsOf(const FamilyPlan &family) {
  llvm::DenseMap<const Decl *, LocalView> views;
  for (const Block &block : family.blocks)
    views[wholeVariableOf(block.target, family)].settings.push_back({block.nest.outermost});
  for (const Rebinding &step : family.rebindings)
    if (step.site && !step.toSymbol && !step.startsAtOwnData && !assignsItself(step, family))
      views[wholeVariableOf(step.target, family)].settings.push_back(
          {step.loop ? step.loop : step.site->own.front(), step.followsLoop});
  for (const auto &[staging, target] : family.merged)
    views[wholeVariableOf(target, family)].variables.push_back(staging);
  views.erase(nullptr);
  for (auto &[variable, view] : views)
    view.variables.push_back(variable);
  return views;
}

/// The calls and stores that read no view any more.
llvm::DenseSet<const Node *> retiredBy(const FamilyPlan &family) {
  llvm::DenseSet<const Node *> retired;
  const auto retire = [&](const Node *node) { retired.insert(node); };
  for (const Removal &removal : family.removals)
    walk(removal.node, retire);
  for (const Rebinding &step : family.rebindings)
    if (step.address || assignsItself(step, family))
      walk(step.node, retire);
  return retired;
}

bool isSetBeforeRead(const LocalView &view, const Node *declaration, const Setting &setting,
                     const llvm::DenseSet<const Node *> &retired) {
  const Node *block = declaration->parent->parent;
  // `if (wanted) for (...) cudaMalloc(&t[i], ...);`
  if (setting.beside->parent != block || !precedes(declaration, setting.beside))
    return false;
  // `if (failed) goto cleanup;`
  const auto statements = llvm::ArrayRef(block->children)
                              .take_front(indexInParent(setting.beside) + 1)
                              .drop_front(indexInParent(declaration->parent));
  if (llvm::any_of(statements, [](const Node *statement) {
        return findIn(statement, [](const Node *node) { return node->is(Kind::Goto); });
      }))
    return false;
  return llvm::all_of(view.variables, [&](const Decl *variable) {
    return llvm::all_of(variable->uses, [&](const Node *use) {
      return retired.contains(use) || precedes(setting.beside, use) ||
             (!setting.isAfter && isWithin(use, setting.beside));
    });
  });
}

} // namespace

void dropDeadInitializers(Draft &draft, const FamilyPlan &family) {
  const Context &context = *draft.context;
  const llvm::DenseSet<const Node *> retired = retiredBy(family);
  const auto views = localViewsOf(family);
  for (const LocalView &view : llvm::make_second_range(views)) {
    const auto isPlainLocal = [&](const Decl *variable) {
      return variable->kind == Decl::Kind::Local && !variable->declarators.empty() &&
             variable->declarators[0].baseKind != Declarator::Base::Auto &&
             context.values.declarationOf(variable) && !context.directives.mayUse(variable);
    };
    if (!llvm::all_of(view.variables, isPlainLocal))
      continue;
    for (const Decl *variable : view.variables) {
      const Node *declaration = context.values.declarationOf(variable);
      DeclarationEdit &edit = draft.declaration(variable);
      if (edit.isRemoved || !edit.initializer)
        continue;
      // `float **d = NULL;` is its owner's habit.
      if (declaration->value() && declaration->value()->is(Kind::Null))
        edit.initializer.reset();
      else if (llvm::any_of(view.settings, [&](const Setting &setting) {
                 return isSetBeforeRead(view, declaration, setting, retired);
               }))
        edit.initializer = "";
    }
  }
}

} // namespace flatten::edit
