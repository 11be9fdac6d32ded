// Values of the checked program, each with the history that a finding needs to explain it.
#pragma once

#include "check/solver/Term.h"
#include "facts/Program.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace flatten::checker {

struct Origin;

/// An integer, a Real, a pointer (Address, 0, or a Select of them) or an Unknown. The value of an
/// array, a record or a vector is its address.
struct Value {
  Term term;
  const Origin *origin = nullptr;
};

struct Origin {
  enum class Kind : std::uint8_t {
    Operation,  ///< `node` made it from `left` and `right`.
    Overflow,   ///< An Operation whose type may be too narrow. `result` is before the wrap.
    Definition, ///< `node` declares, assigns or passes `left`.
  };
  Kind kind = Kind::Operation;
  const Node *node = nullptr;
  Term result;
  Value left;
  Value right;
  const Type *narrowType = nullptr; ///< Of an Overflow.

  bool isOperator(std::string_view spelling) const {
    return kind != Kind::Definition && node->is(Node::Kind::Binary, spelling);
  }
};

/// Visits the steps that led to the value, the latest first, and goes on behind those for which
/// `enter` is true.
void forEachOrigin(const Value &value, llvm::function_ref<bool(const Origin &)> enter);
const Origin *findOrigin(const Value &value, llvm::function_ref<bool(const Origin &)> matches);
/// The overflows that reach the value through sums and products alone, and so not those of a hash.
std::vector<const Origin *> overflowsIn(const Value &value);

bool isInteger(const Type *type);
bool isPointer(const Type *type);
bool isReference(const Type *type);
bool isFloating(const Type *type);
bool isAggregate(const Type *type);
Interval rangeOf(const Type *type);
/// The bytes that a variable of the type takes; a reference is stored as a pointer.
Int storageSizeOf(const Type *type);
/// The size of what a pointer steps over; 1 for void.
Int strideOf(const Type *pointer);
/// The innermost element type of arrays, else the type itself.
const Type *withoutExtents(const Type *type);
const Decl *fieldNamed(const Type *record, std::string_view name);

/// Types for the values that models of library code make up.
extern const Type sizeType;
extern const Type pointerType;
extern const Type intType;
extern const Type charType;

/// The ids of the objects that a pointer may lead into.
std::vector<unsigned> objectsIn(const Term &pointer);
Term offsetBy(const Term &pointer, const Term &bytes);

} // namespace flatten::checker
