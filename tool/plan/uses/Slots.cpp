// Whether all code that can see a family's declarations is among the inputs.
#include "analysis/Levels.h"
#include "plan/uses/Usage.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::plan {
namespace {

bool receivesField(const Decl *function, const Decl *field) {
  const auto leadsThere = [&](const Type *type) { return type && holdsField(type, field, true); };
  return leadsThere(function->type) || leadsThere(function->record) ||
         llvm::any_of(function->parameters,
                      [&](const Decl *parameter) { return leadsThere(parameter->type); });
}

/// The CUDA runtime takes a kernel's address to name it, and `launchParameterFor` sees the rest.
bool onlyNamesKernel(const Node *reference) {
  const Node *call = consumerOf(reference);
  if (hasRole(call, Role::NamesKernel))
    return true;
  if (!hasRole(call, Role::Launches))
    return false;
  const Decl *arguments = namedBy(call->argument(3));
  return arguments && isArray(arguments->type) &&
         llvm::all_of(arguments->uses, [](const Node *use) {
           return hasRole(withCasts(use)->parent, Role::Launches);
         });
}

void checkFunction(const Decl *function, Usage &usage, const Context &context) {
  if (!function->body) {
    if (!function->uses.empty())
      usage.forbidBoth(Reason::DefinedElsewhere, function->uses.front()->location);
    return;
  }
  if (function->isVisibleOutside && !context.isWholeProgram)
    usage.forbidBoth(Reason::VisibleOutside, function->where);
  if (function->isVirtual)
    usage.forbidBoth(Reason::CalledIndirectly, function->where);
  // A lambda or a functor that a library calls is given what the library has.
  for (const Node *caller : context.calls.callersOf(function))
    if (caller->decl != function && !function->isConstructor && !function->isDestructor &&
        !function->isVirtual)
      usage.forbidBoth(Reason::CalledIndirectly, caller->location);
  if (function->record && context.isWholeProgram && function->name.starts_with("operator") &&
      context.calls.callbacks().contains(function))
    usage.forbidBoth(Reason::CalledIndirectly, function->where);
  for (const Node *use : function->uses)
    if (use->is(Kind::Ref) && !onlyNamesKernel(use))
      usage.forbidBoth(Reason::CalledIndirectly, use->location);
}

void checkShared(const Decl *slot, Usage &usage, const Context &context) {
  const bool isField = slot->kind == Decl::Kind::Field;
  if (!context.isWholeProgram && (isField || slot->isVisibleOutside))
    usage.forbidBoth(Reason::VisibleOutside, slot->where);
  if (!isField && !slot->isDefined)
    usage.forbidBoth(Reason::DefinedElsewhere, slot->where);
  if (isField && slot->record->isUnion)
    usage.forbidBoth(Reason::TypeErased, slot->where);
  const bool isDeclaredForOthers = slot->isVisibleOutside && slot->declarators.size() > 1;
  for (const Decl *unseen : context.program.prototypes)
    if (!unseen->uses.empty() && (isField ? receivesField(unseen, slot) : isDeclaredForOthers))
      usage.forbidBoth(Reason::DefinedElsewhere, unseen->uses.front()->location);
}

} // namespace

void checkSlots(Reading &reading, const Context &context) {
  Usage &usage = reading.usage;
  for (const Decl *slot : reading.family->slots) {
    if (slot->kind == Decl::Kind::Function)
      checkFunction(slot, usage, context);
    else if (slot->kind == Decl::Kind::Parameter && slot->function == context.program.main)
      usage.forbidBoth(Reason::NoAllocation, slot->where);
    else if (slot->kind == Decl::Kind::Parameter)
      checkFunction(slot->function, usage, context);
    else if (slot->kind != Decl::Kind::Local)
      checkShared(slot, usage, context);
    if (hasVectorRows(slot->type))
      usage.forbidBoth(Reason::VectorRows, slot->where);
    if (isArray(elementOf(slot->type)) || slot->isShared)
      usage.forbidViews(Reason::UnusualDeclaration, slot->where);
  }
  for (const auto &[decl, where] : context.program.mentionsInTypes)
    if (isTable(decl->type) && llvm::is_contained(reading.family->slots, decl))
      usage.forbidViews(Reason::SizeOfTable, where);
}

} // namespace flatten::plan
