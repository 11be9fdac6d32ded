// How many bytes of tables lie ahead of an array's data, wherever the array has been passed.
#pragma once

#include "analysis/Polynomial.h"
#include "plan/uses/Operations.h"

namespace flatten::plan {

class TableSizes {
public:
  explicit TableSizes(const Context &context) : context(context) {}

  /// `bytes` is in the terms of the function that allocates.
  void add(const Operation &creation, Polynomial bytes) {
    made.push_back({&creation, std::move(bytes)});
  }
  /// Whether the offset is that size for every array that the variable can hold there.
  bool equal(const Polynomial &offset, const Node *array, unsigned depth = 0) const;

private:
  struct Made {
    const Operation *creation;
    Polynomial bytes;
  };
  const Made *soleCreationOf(const Node *array) const;
  bool addSizes(const Node *array, llvm::DenseSet<const Decl *> &seen,
                std::vector<Polynomial> &sizes) const;
  bool addValues(const Polynomial &value, const Decl *function,
                 std::vector<Polynomial> &sizes) const;

  const Context &context;
  std::vector<Made> made;
};

} // namespace flatten::plan
