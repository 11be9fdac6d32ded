// What a piece of code may change, through all that it calls.
#pragma once

#include "analysis/Values.h"

#include <llvm/ADT/StringSet.h>

namespace flatten::analysis {

class Effects {
public:
  explicit Effects(const Values &values) : values(values) {}

  struct Summary {
    llvm::DenseSet<const Decl *> written;
    llvm::StringSet<> storedTypes; ///< Written through a pointer or a reference.
    llvm::StringSet<> storedCells; ///< Written in a table or in its rows.
    bool storesAnywhere = false;   ///< Through an iterator.
    bool callsUnseenCode = false;
    bool callsCuda = false;
    bool startsGpuWork = false; ///< Work that may still run when the call returns.
    bool changesDevice = false;
  };
  const Summary &of(const Node *region) const;

  /// The expression is pure, can be named outside the region and has one value throughout it.
  /// `except` may change all the same.
  bool isInvariant(const Node *expression, const Node *region, const Decl *except = nullptr) const;

private:
  void add(const Node *node, Summary &summary, std::vector<const Decl *> &callees) const;
  bool isDisturbed(const Node *read, const Summary &summary) const;

  const Values &values;
  mutable std::unordered_map<const Node *, Summary> summaries;
};

} // namespace flatten::analysis
