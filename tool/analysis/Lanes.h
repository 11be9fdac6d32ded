// Which expressions step by one from each thread of a warp to the next. An estimate, for tuning.
#pragma once

#include "analysis/Values.h"

namespace flatten::analysis {

class Lanes {
public:
  explicit Lanes(const Values &values, std::string axis = "threadIdx.x")
      : values(values), axis(std::move(axis)) {}
  bool follows(const Node *expression);

private:
  const Values &values;
  std::string axis;
  llvm::DenseMap<const Decl *, bool> known;
};

} // namespace flatten::analysis
