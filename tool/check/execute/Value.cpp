#include "check/execute/Value.h"

#include "check/solver/Reasoning.h"

#include <llvm/ADT/SetVector.h>

namespace flatten::checker {

const Type sizeType{.kind = Type::Kind::Integer, .name = "size_t", .size = 8};
const Type pointerType{.kind = Type::Kind::Pointer, .name = "void *", .size = 8};
const Type intType{.kind = Type::Kind::Integer, .name = "int", .size = 4, .isSigned = true};
const Type charType{.kind = Type::Kind::Integer, .name = "char", .size = 1, .isSigned = true};

void forEachOrigin(const Value &value, llvm::function_ref<bool(const Origin &)> enter) {
  constexpr std::size_t longestHistory = 400;
  llvm::SmallSetVector<const Origin *, 16> found;
  found.insert(value.origin);
  for (std::size_t next = 0; next < std::min(found.size(), longestHistory); ++next)
    if (const Origin *origin = found[next]; origin && enter(*origin)) {
      found.insert(origin->left.origin);
      found.insert(origin->right.origin);
    }
}

const Origin *findOrigin(const Value &value, llvm::function_ref<bool(const Origin &)> matches) {
  const Origin *found = nullptr;
  forEachOrigin(value, [&](const Origin &origin) {
    if (!found && matches(origin))
      found = &origin;
    return !found;
  });
  return found;
}

std::vector<const Origin *> overflowsIn(const Value &value) {
  std::vector<const Origin *> overflows;
  forEachOrigin(value, [&](const Origin &origin) {
    if (origin.kind == Origin::Kind::Overflow)
      overflows.insert(overflows.begin(), &origin);
    return llvm::none_of(std::array{"%", "&", "^", "/", ">>", "%=", "&=", "^=", "/=", ">>="},
                         [&](const char *op) { return origin.node->op == op; });
  });
  return overflows;
}

bool isInteger(const Type *type) {
  return type && (type->kind == Type::Kind::Integer || type->kind == Type::Kind::Bool) &&
         type->size != 0 && type->size <= 8;
}

bool isPointer(const Type *type) {
  return type && (type->kind == Type::Kind::Pointer || type->kind == Type::Kind::Reference);
}

bool isReference(const Type *type) { return type && type->kind == Type::Kind::Reference; }

bool isFloating(const Type *type) { return type && type->kind == Type::Kind::Floating; }

bool isAggregate(const Type *type) {
  return type && (type->kind == Type::Kind::Array || type->kind == Type::Kind::Record ||
                  type->kind == Type::Kind::Vector);
}

Interval rangeOf(const Type *type) {
  return type->kind == Type::Kind::Bool ? Interval{0, 1}
                                        : Interval::ofInteger(8 * type->size, type->isSigned);
}

Int storageSizeOf(const Type *type) {
  return std::max<Int>(isPointer(type) ? pointerType.size : type->size, 1);
}

Int strideOf(const Type *pointer) {
  return pointer && pointer->element ? std::max<Int>(pointer->element->size, 1) : 1;
}

const Type *withoutExtents(const Type *type) {
  while (type && type->kind == Type::Kind::Array)
    type = type->element;
  return type;
}

const Decl *fieldNamed(const Type *record, std::string_view name) {
  const auto found = std::ranges::find(record->fields, name, &Decl::name);
  return found == record->fields.end() ? nullptr : *found;
}

std::vector<unsigned> objectsIn(const Term &pointer) {
  std::vector<unsigned> objects;
  if (!pointer.is(Op::Address) && !pointer.is(Op::Select))
    return objects;
  forEachSubterm(pointer, [&](const Term &part) {
    if (part.is(Op::Address))
      objects.push_back(static_cast<unsigned>(part->value));
    return part.is(Op::Select);
  });
  return objects;
}

Term offsetBy(const Term &pointer, const Term &bytes) {
  if (bytes == 0)
    return pointer;
  if (pointer.is(Op::Select))
    return select(pointer[0], offsetBy(pointer[1], bytes), offsetBy(pointer[2], bytes));
  if (!pointer.is(Op::Address))
    return obscured(pointer + bytes);
  std::vector<Term> operands = pointer->operands;
  operands.front() = operands.front() + bytes;
  return rebuild(pointer, std::move(operands));
}

} // namespace flatten::checker
