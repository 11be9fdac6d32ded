#include "plan/uses/TableSizes.h"

namespace flatten::plan {

/// For a local that only one allocation sets, and that at most once in each call.
const TableSizes::Made *TableSizes::soleCreationOf(const Node *array) const {
  const Decl *local = namedBy(array);
  const auto found = llvm::find_if(
      made, [&](const Made &known) { return known.creation->target.variable() == local; });
  if (found == made.end() || local->kind != Decl::Kind::Local || local->isStaticLocal ||
      context.flow.mayRepeat(found->creation->node))
    return nullptr;
  const Node *creation = found->creation->node;
  const bool isSetElsewhere = llvm::any_of(local->uses, [&](const Node *use) {
    return accessOf(use) != Access::Read && !isWithin(use, creation);
  });
  return isSetElsewhere || !context.flow.dominates(creation, array) ? nullptr : &*found;
}

bool TableSizes::addValues(const Polynomial &value, const Decl *function,
                           std::vector<Polynomial> &sizes) const {
  const auto found = function ? valuesInRun(value, function, context) : std::nullopt;
  if (found)
    llvm::append_range(sizes, *found);
  return found.has_value();
}

/// Follows the value back to the calls that made it. Where the trail is lost, any array may come.
bool TableSizes::addSizes(const Node *array, llvm::DenseSet<const Decl *> &seen,
                          std::vector<Polynomial> &sizes) const {
  const Values &values = context.values;
  array = withoutCasts(array);
  if (array->is(Kind::Null))
    return true;
  if (array->is(Kind::Call) && array->decl && !values.of(array->decl).isOpaque)
    return llvm::all_of(values.of(array->decl).values, [&](const Node *returned) {
      const Made *own = soleCreationOf(returned);
      return own ? addValues(atCall(own->bytes, array, values), array->function, sizes)
                 : addSizes(returned, seen, sizes);
    });
  if (array->is(Kind::Ref) && array->decl->type->kind != Type::Kind::Reference &&
      !values.of(array->decl).isOpaque)
    return !seen.insert(array->decl).second ||
           llvm::all_of(values.of(array->decl).values,
                        [&](const Node *value) { return addSizes(value, seen, sizes); });
  return llvm::all_of(made, [&](const Made &any) {
    return addValues(any.bytes, any.creation->node->function, sizes);
  });
}

bool TableSizes::equal(const Polynomial &offset, const Node *array, unsigned depth) const {
  constexpr unsigned deepestCaller = 4;
  const Values &values = context.values;
  if (const Made *own = soleCreationOf(array))
    return offset == own->bytes;
  // Each call passes an array together with its own extents.
  const Decl *parameter =
      array->is(Kind::Ref) && array->decl->kind == Decl::Kind::Parameter ? array->decl : nullptr;
  const auto isPassed = [&](const Node *leaf) {
    return leaf->is(Kind::Ref) && llvm::is_contained(parameter->function->parameters, leaf->decl) &&
           !values.of(leaf->decl).isWritten && leaf->decl->type->kind != Type::Kind::Reference;
  };
  if (parameter && !parameter->function->uses.empty() && depth < deepestCaller &&
      !values.of(parameter).isOpaque && isPassed(array) &&
      llvm::all_of(offset.unknowns(), isPassed))
    return llvm::all_of(parameter->function->uses, [&](const Node *call) {
      return equal(atCall(offset, call, values), argumentFor(call, parameter), depth + 1);
    });
  llvm::DenseSet<const Decl *> seen;
  std::vector<Polynomial> all;
  return addSizes(array, seen, all) && !all.empty() && addValues(offset, array->function, all) &&
         llvm::all_equal(all);
}

} // namespace flatten::plan
