// Guesses the strides of a kernel's views from their allocations. Each launch tests the guess.
#pragma once

#include "analysis/Context.h"

namespace flatten::optimize {

struct Strides {
  /// Constant expressions, outermost first. Empty if they are not known.
  std::vector<std::string> constants;
  /// Equal for views that should have equal strides. Empty if nothing is known.
  std::string key;

  bool operator==(const Strides &) const = default;
};

Strides guessStrides(const Decl *view, const analysis::Values &values);

} // namespace flatten::optimize
