// Where in an array an expression points: `(*out)[i]`, `&t[i]` and `t + i` in one form.
#pragma once

#include "analysis/Loops.h"

namespace flatten::plan {

using namespace analysis;

struct Place {
  const Node *base = nullptr;
  bool throughPointer = false; ///< The place starts at `*base`.
  /// Null stands for 0. A range-for's Declare stands for its position.
  std::vector<const Node *> subscripts;

  /// The levels that are left below the place: 1 for a row pointer.
  unsigned depth() const;
  std::string key() const;
  /// The place with its last subscripts dropped.
  Place above(std::size_t levels) const;
  Place whole() const { return above(subscripts.size()); }
  const Decl *variable() const { return throughPointer ? nullptr : namedBy(base); }
  bool endsAtFirstEntry() const;
  bool isInvariantIn(const Node *region, const Context &context) const;
};

/// Levels deeper than `rank` hold arrays and are no dimension, so they stay in the base.
Place placeOf(const Node *expression, unsigned rank, const Values &values);
Place placeAt(const Node *pointer, unsigned rank, const Values &values);

/// From `at` on, to the end of its block, the variable is another name for the place.
struct Alias {
  const Decl *variable = nullptr;
  const Node *at = nullptr;
  Place value;
};
/// The place with a local at its base replaced by what it stands for.
Place withoutAliases(Place place, llvm::ArrayRef<Alias> aliases, unsigned rank,
                     const Context &context);

/// The subscripts of an array's first element, outermost first. Empty if all are 0.
using Origin = std::vector<Sum>;

/// `base + i * a + j * b`, with one stride for each subscript asked about.
struct Address {
  struct Stride {
    Product factors;
    /// The unit is `base` subscripted this many times; 0 means bytes.
    unsigned unit = 0;
    bool isUsed = false;
  };
  const Node *base = nullptr;
  std::vector<Stride> strides;
  Origin origin; ///< The subscripts, and the column, at which the address is `base`.

  /// The expressions that it is made of.
  Product operands() const;
};
std::vector<std::string> keysOf(llvm::ArrayRef<const Node *> subscripts);
/// `subscripts` are keys. With a loop, all else in the address must be invariant in it.
std::optional<Address> addressOf(const Node *pointer, llvm::ArrayRef<std::string> subscripts,
                                 const Node *loop, const Context &context);
/// The same, with any origin: `base + (i - 1) * a + 2`.
std::optional<Address> offsetAddressOf(const Node *pointer, llvm::ArrayRef<std::string> subscripts,
                                       const Node *loop, const Context &context);

} // namespace flatten::plan
