// A plan whose edits can all be written.
#pragma once

#include "plan/Planner.h"

namespace flatten {

struct Attempt {
  std::unique_ptr<plan::Plan> plan;
  NewTexts texts;
};

/// Lowers the families whose edits cannot be written until all can.
Attempt writable(plan::Planner &planner, bool keepSubscripts);

} // namespace flatten
