// From a plan to new text.
#pragma once

#include "edit/text/Patch.h"
#include "plan/Planner.h"

namespace flatten::edit {

struct Rendered {
  NewTexts texts;
  std::vector<Problem> problems; ///< With any, there are no texts.
};

Rendered render(const plan::Plan &plan, const plan::Planner &planner, bool keepSubscripts);

} // namespace flatten::edit
