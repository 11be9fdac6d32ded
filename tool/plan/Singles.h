// Plans for a pointer that is no table: a struct's member that holds a row, or a faulty buffer.
#pragma once

#include "plan/Planner.h"

namespace flatten::plan {

class Singles {
public:
  /// `firstId` follows the ids of the tables' families.
  Singles(Plan &plan, const Planner::Limits &limits, Planner::SingleIds &ids, unsigned firstId)
      : plan(plan), limits(limits), ids(ids), firstId(firstId) {}

  /// A family of that one slot. It gets the outcome unless an earlier plan could not be written.
  FamilyPlan &add(const Decl *slot, Space space, Outcome outcome, const Context &context) {
    const unsigned id = ids.try_emplace({slot, space, outcome}, firstId + ids.size()).first->second;
    const Family &family = plan.singles.emplace_back(Family{.id = id, .slots = {slot}, .rank = 2});
    const auto limit = limits.find(id);
    const bool isLimited = limit != limits.end() && limit->second.best > outcome;
    return plan.families.emplace_back(
        FamilyPlan{.reading = {.family = &family, .rank = family.rank, .context = &context},
                   .outcome = isLimited ? Outcome::Unchanged : outcome,
                   .space = space,
                   .blocker = isLimited ? limit->second.why : std::nullopt});
  }

private:
  Plan &plan;
  const Planner::Limits &limits;
  Planner::SingleIds &ids;
  unsigned firstId;
};

} // namespace flatten::plan
