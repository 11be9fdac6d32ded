#include "analysis/Effects.h"

#include "analysis/Levels.h"
#include "analysis/Library.h"

#include <llvm/ADT/STLExtras.h>

namespace flatten::analysis {
namespace {

bool isIndirect(const Node *node) {
  return node->is(Kind::Subscript) || node->is(Operator::Dereference) ||
         (node->decl && node->decl->type->kind == Type::Kind::Reference);
}

/// An entry of a table or an element of its rows, which no variable shares memory with.
bool isCell(const Node *node) {
  if (!node->is(Kind::Subscript))
    return false;
  const Node *base = (*node)[0];
  return isTable(base) || (base->is(Kind::Subscript) && isTable((*base)[0]));
}

/// The pointer only ever holds the address of a variable.
bool isOutParameter(const Node *pointer, const Values &values, unsigned hops = 4) {
  if (pointer->is(Operator::AddressOf))
    return namedBy((*pointer)[0]) != nullptr;
  const Decl *variable = namedBy(pointer);
  return variable && hops > 0 && !values.of(variable).isOpaque &&
         llvm::all_of(values.of(variable).values,
                      [&](const Node *value) { return isOutParameter(value, values, hops - 1); });
}

void writeFields(const Type *type, Effects::Summary &summary) {
  for (const Decl *field : type->fields)
    if (summary.written.insert(field).second)
      writeFields(field->type, summary);
}

void write(const Node *lvalue, Effects::Summary &summary) {
  if (lvalue->is(Kind::Ref) || lvalue->is(Kind::Member))
    summary.written.insert(lvalue->decl);
  if (isIndirect(lvalue))
    (isCell(lvalue) ? summary.storedCells : summary.storedTypes).insert(lvalue->type->name);
  // The user's own member functions are followed, so they need not count for every field.
  const Node *parent = lvalue->parent;
  if (!(parent->hasObject && parent->decl && parent->decl->body))
    writeFields(lvalue->type, summary);
}

void addLibraryCall(const Node *call, Effects::Summary &summary) {
  const std::optional<Transfer> transfer = asTransfer(call);
  summary.callsCuda |= isCudaCall(call);
  summary.changesDevice |= calls(call, {"cudaSetDevice", "cudaDeviceReset", "cuCtxSetCurrent"});
  summary.startsGpuWork |=
      isCudaCall(call) && (!libraryName(call).starts_with("cuda") || observesPinning(call) ||
                           libraryName(call).starts_with("cudaLaunch"));
  if (asRelease(call) || isPure(call) || (transfer && transfer->isUpload()))
    return;
  for (const Node *argument : call->children) {
    const Node *pointer = withoutCasts(argument);
    const Type *type = pointer->type;
    summary.storesAnywhere |= type && llvm::StringRef(type->name).contains("iterator");
    if (!type || !type->element || isVector(type) ||
        (pointer->is(Operator::AddressOf) && !transfer) || isPassedAsConst(argument))
      continue;
    const bool isRow = pointer->is(Kind::Subscript) && !isTable(pointer) && isTable((*pointer)[0]);
    if (!(pointer->is(Operator::AddressOf) && namedBy((*pointer)[0])))
      (isRow ? summary.storedCells : summary.storedTypes).insert(type->element->name);
    writeFields(type->element, summary);
  }
}

} // namespace

void Effects::add(const Node *node, Summary &summary, std::vector<const Decl *> &callees) const {
  const bool isLvalue = node->is(Kind::Ref) || node->is(Kind::Member) ||
                        node->is(Kind::Subscript) || node->is(Operator::Dereference) ||
                        node->is(Kind::Call);
  if (isLvalue && node->type && accessOf(node) != Access::Read)
    write(node, summary);
  if (node->is(Kind::Launch)) {
    summary.callsCuda = summary.startsGpuWork = true;
  } else if (node->is(Kind::Call) || node->is(Kind::Construct) || node->is(Kind::Lambda)) {
    if (node->decl && node->decl->isLibrary)
      addLibraryCall(node, summary);
    else if (node->decl && node->decl->body && !node->decl->isVirtual)
      callees.push_back(node->decl);
    else if (node->is(Kind::Call))
      summary.callsUnseenCode = summary.callsCuda = summary.startsGpuWork = true;
  }
}

const Effects::Summary &Effects::of(const Node *region) const {
  auto [entry, isNew] = summaries.try_emplace(region);
  Summary &summary = entry->second;
  if (!isNew)
    return summary;
  std::vector<const Decl *> callees;
  llvm::DenseSet<const Decl *> seen;
  const auto visit = [&](const Node *node) { add(node, summary, callees); };
  walk(region, visit);
  while (!callees.empty()) {
    const Decl *callee = callees.back();
    callees.pop_back();
    if (seen.insert(callee).second)
      walk(callee->body, visit);
  }
  return summary;
}

bool Effects::isDisturbed(const Node *read, const Summary &summary) const {
  const std::string &type = read->type->name;
  if (isIndirect(read) && !read->isImplicit &&
      (summary.callsUnseenCode || (summary.storesAnywhere && !read->type->element) ||
       summary.storedTypes.contains(type) ||
       ((isCell(read) ||
         (read->is(Operator::Dereference) && !isOutParameter((*read)[0], values))) &&
        summary.storedCells.contains(type)) ||
       llvm::any_of(summary.written, [&](const Decl *variable) {
         return variable->type->name == type && values.of(variable).escapes;
       })))
    return true;
  if (!read->is(Kind::Ref) && !read->is(Kind::Member))
    return false;
  const Decl *decl = read->decl;
  const bool isPrivate = decl->kind == Decl::Kind::Local || decl->kind == Decl::Kind::Parameter;
  const bool escapes = values.of(decl).escapes;
  // Writing `s.x` through a member function leaves `s.y` alone; the field itself is asked.
  const bool isJustTheObject = read->parent && read->parent->is(Kind::Member);
  return (summary.written.contains(decl) && !isJustTheObject) ||
         (escapes && !isJustTheObject && summary.storedTypes.contains(type)) ||
         (summary.callsUnseenCode && (escapes || !isPrivate));
}

bool Effects::isInvariant(const Node *expression, const Node *region, const Decl *except) const {
  if (!isPure(expression))
    return false;
  const Summary &summary = of(region);
  return !findIn(expression, [&](const Node *node) {
    if (!node->type || (node->is(Kind::Ref) && node->decl == except))
      return false;
    const Node *declaration = node->is(Kind::Ref) ? values.declarationOf(node->decl) : nullptr;
    if (declaration && isWithin(declaration, region))
      return true;
    if (isUnevaluated(node) || node->constant)
      return false;
    if (const Node *result = node->is(Kind::Call) ? returnedExpression(node->decl) : nullptr)
      return !isInvariant(result, region);
    // strlen and its like read what their arguments point to.
    const bool readsWritten =
        !libraryName(node).empty() && llvm::any_of(argumentsOf(node), [&](const Node *argument) {
          const Type *pointee = argument->type->element;
          return pointee &&
                 (summary.callsUnseenCode || summary.storedTypes.contains(pointee->name) ||
                  summary.storedCells.contains(pointee->name));
        });
    return readsWritten || isDisturbed(node, summary);
  });
}

} // namespace flatten::analysis
