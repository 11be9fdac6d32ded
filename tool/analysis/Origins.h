// Proves that two variables hold different allocations, by finding every allocation that can reach
// each. Unlike PointsTo it sees that a swap only permutes, and it tells the allocations of a helper
// apart by the calls that lead there.
#pragma once

#include "analysis/Context.h"

namespace flatten::analysis {

/// The stores that a rewrite puts in the place of the program's own.
struct NewStores {
  struct Store {
    const Node *at = nullptr;
    bool isFresh = false;
    /// What is stored, if it is neither fresh nor unknown.
    const Node *source = nullptr;
    bool throughPointer = false;
  };
  /// By the key of the variable.
  llvm::StringMap<std::vector<Store>> stores{};
  /// The nodes of the statements that give way.
  llvm::DenseSet<const Node *> replaced{};
  /// Parameters that become references.
  std::vector<const Decl *> byReference;
};

class Origins {
public:
  Origins(NewStores stores, const Context &context);
  Origins(Origins &&) noexcept;
  ~Origins();

  /// Whether the two are different allocations each time the code around them runs.
  bool areDistinct(const Node *first, const Node *second) const;

private:
  class Tracer;
  std::unique_ptr<Tracer> tracer;
};

} // namespace flatten::analysis
