// A plan as text, for people who work on the planner and for its tests.
#pragma once

#include "plan/Plan.h"

namespace flatten::plan {

std::string dump(const Plan &plan);

} // namespace flatten::plan
