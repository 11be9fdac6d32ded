#include "analysis/Levels.h"

#include <llvm/ADT/SetVector.h>

namespace flatten::analysis {
namespace {

bool isLevel(const Type *type) {
  return type->kind == Type::Kind::Pointer || isVector(type) || isArray(type);
}

} // namespace

unsigned depthOf(const Type *type) {
  unsigned depth = 0;
  unsigned level = 0;
  for (type = withoutReference(type); isLevel(type); type = type->element) {
    ++level;
    if (!isArray(type))
      depth = level;
  }
  return depth;
}

unsigned depthOf(const Node *node) { return node->type ? depthOf(node->type) : 0; }

const Type *elementOf(const Type *type) {
  type = withoutReference(type);
  for (unsigned depth = depthOf(type); depth > 0; --depth)
    type = type->element;
  return type;
}

const Type *scalarOf(const Type *type) {
  type = withoutReference(type);
  while (isLevel(type))
    type = type->element;
  return type;
}

bool holdsField(const Type *type, const Decl *field, bool throughPointers) {
  llvm::SmallSetVector<const Type *, 8> reached;
  reached.insert(type);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Type *inner = reached[next];
    if (inner->element && (throughPointers || isArray(inner) || inner->kind == Type::Kind::Vector))
      reached.insert(inner->element);
    for (const Decl *member : inner->fields) {
      if (member == field)
        return true;
      reached.insert(member->type);
    }
  }
  return false;
}

bool isTable(const Type *type) {
  if (!type || depthOf(type) < 2)
    return false;
  // An array of opaque handles, such as streams, has no elements either.
  const Type *element = elementOf(type);
  return element->kind != Type::Kind::Void && element->kind != Type::Kind::Function &&
         element->size > 0;
}

bool isTable(const Node *node) {
  return !node->is(Kind::Null) && !node->is(Kind::Declare) && isTable(node->type);
}

bool isVector(const Type *type) {
  return type && withoutReference(type)->kind == Type::Kind::Vector;
}

bool isArray(const Type *type) { return type && withoutReference(type)->kind == Type::Kind::Array; }

bool hasVectorRows(const Type *type) {
  type = withoutReference(type);
  for (unsigned depth = depthOf(type); depth > 1; --depth)
    type = type->element;
  return isVector(type);
}

} // namespace flatten::analysis
