#include "analysis/Residence.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::analysis {
namespace {

bool isHostVariable(const Decl *variable) {
  if (variable->kind == Decl::Kind::Global)
    return !variable->onDevice && !variable->isManaged && !variable->isLibrary &&
           !variable->type->isConst;
  return variable->function && !runsOnDevice(variable->function);
}

bool allocatesOnHost(const Node *call) {
  if (runsOnDevice(call->function))
    return false;
  // A class's own `operator new` may give managed memory.
  return call->is(Kind::New) ? call->operandType->isTrivial : hasRole(call, Role::Allocates);
}

bool allocatesOnDevice(const Node *call) {
  const std::optional<Allocation> allocation = asAllocation(call);
  return allocation && allocation->space == Space::Device;
}

/// A branch that this build skips may free what any of its variables leads to.
bool isReachedByInactiveCode(const Cells &memory, const Context &context) {
  const auto isUse = [](const Directives::Mention &mention) { return !mention.isPrinted; };
  return llvm::any_of(context.program.variables, [&](const Decl *variable) {
    return variable->kind != Decl::Kind::Typedef &&
           llvm::any_of(context.directives.mentionsOf(variable), isUse) &&
           context.pointsTo.reachableFrom(context.pointsTo.cellsOf(variable)).intersects(memory);
  });
}

std::optional<std::vector<const Node *>> freesOf(const Cells &memory, bool byCuda,
                                                 const Context &context) {
  if (context.pointsTo.hasEscaped(memory) || isReachedByInactiveCode(memory, context))
    return std::nullopt;
  std::vector<const Node *> frees;
  for (const Node *pointer : context.pointsTo.releasesOf(memory)) {
    const Node *call = pointer->parent;
    const std::optional<Release> release = asRelease(call);
    // `realloc(row, n)` and `cudaFreeAsync(row, stream)`
    if (!release || hasRole(call, Role::StreamOrdered))
      return std::nullopt;
    // One pointer holds both kinds in turn, and a correct program frees each in its own way.
    if (byCuda ? !release->waits : release->byCuda)
      continue;
    if (runsOnDevice(call->function))
      return std::nullopt;
    frees.push_back(call);
  }
  return frees;
}

} // namespace

Residence::Residence(const Context &context) {
  using Calls = llvm::ArrayRef<const Node *>;
  deviceOnly = context.pointsTo.cellsWhere([](const Decl *, Calls made) {
    return !made.empty() && llvm::all_of(made, allocatesOnDevice);
  });
  const bool replacesNew = llvm::any_of(context.program.functions, [](const Decl *function) {
    return !function->record && function->name.starts_with("operator new");
  });
  if (replacesNew || context.effects.ofProgram().has(Role::Registers))
    return;
  hostOnly = context.pointsTo.cellsWhere([](const Decl *variable, Calls made) {
    return variable ? isHostVariable(variable)
                    : !made.empty() && llvm::all_of(made, allocatesOnHost);
  });
}

std::optional<std::vector<const Node *>> cudaFreesOf(const Cells &memory, const Context &context) {
  return freesOf(memory, true, context);
}

std::optional<std::vector<const Node *>> hostFreesOf(const Cells &memory, const Context &context) {
  return freesOf(memory, false, context);
}

bool isDeviceOnly(const Decl *function) {
  return function && (function->isKernel || (function->onDevice && !function->onHost));
}

} // namespace flatten::analysis
