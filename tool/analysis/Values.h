// What a variable can hold, from all the assignments in the program, in any order.
#pragma once

#include "analysis/Expressions.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <optional>
#include <unordered_map>

namespace flatten::analysis {

struct Bounds {
  std::int64_t low = 0;
  std::int64_t high = 0;
};

/// A product in a form that can be compared: a number times the factors that are not known.
struct Size {
  std::int64_t constant = 1;
  std::vector<std::string> unknowns; ///< Sorted keys.

  bool operator==(const Size &) const = default;
  Size operator*(const Size &other) const;
  /// Whether both differ by a known factor alone.
  bool isComparableTo(const Size &other) const { return unknowns == other.unknowns; }
  bool provablyDiffersFrom(const Size &other) const {
    return isComparableTo(other) && constant != other.constant;
  }
};

class Values {
public:
  Values(const Program &program, bool isWholeProgram);

  struct Definitions {
    /// Initializers and right-hand sides; a parameter's arguments; what a function returns.
    std::vector<const Node *> values;
    bool isWritten = false; ///< Other than by its initializer or as an argument.
    bool isOpaque = false;  ///< It may hold something that `values` lacks.
    bool escapes = false;   ///< A pointer or a reference may write it.
  };
  const Definitions &of(const Decl *decl) const;

  /// The Declare of a local.
  const Node *declarationOf(const Decl *variable) const;
  /// The range-for that declares the variable; else null.
  const Node *rangeForOf(const Decl *variable) const;
  /// The one expression that a local or a global ever holds; else null.
  const Node *soleValue(const Decl *variable) const;
  /// The expression with casts and sole values followed to the end.
  const Node *resolved(const Node *expression) const;

  std::optional<Bounds> bounds(const Node *expression) const;
  std::optional<Bounds> bounds(const Product &factors) const;
  std::optional<std::int64_t> exact(const Node *expression) const;
  /// The factors, with variables replaced by their sole values.
  Product expanded(const Product &factors) const;
  Size size(const Product &factors) const;

private:
  void define(const Node *node);
  void overwrite(const Type *type);
  std::optional<Bounds> boundsOfVariable(const Decl *decl) const;

  bool isWholeProgram;
  llvm::DenseMap<const Decl *, const Node *> declarations;
  llvm::DenseMap<const Decl *, std::vector<const Node *>> initialValues;
  llvm::DenseSet<const Decl *> overwrittenAsBytes;
  mutable std::unordered_map<const Decl *, Definitions> definitions;
  mutable llvm::DenseMap<const Decl *, std::optional<Bounds>> knownBounds;
};

} // namespace flatten::analysis
