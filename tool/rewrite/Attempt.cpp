#include "rewrite/Attempt.h"

#include "edit/Render.h"

namespace flatten {

using namespace edit;
using namespace plan;

Attempt writable(Planner &planner, bool keepSubscripts) {
  while (true) {
    std::unique_ptr<Plan> plan = planner.plan();
    Rendered rendered = render(*plan, planner, keepSubscripts);
    if (rendered.problems.empty())
      return {std::move(plan), std::move(rendered.texts)};
    llvm::DenseSet<const FamilyPlan *> lowered;
    for (const Problem &problem : rendered.problems)
      if (lowered.insert(problem.owner).second)
        planner.lower(*problem.owner, problem.blocker);
  }
}

} // namespace flatten
