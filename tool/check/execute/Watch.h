// Looks at each access of a launch that runs thread by thread.
#pragma once

#include "check/execute/Machine.h"

namespace flatten::checker {

/// Keeps the accesses that leave their object, and those that meet another thread's.
class Watch {
public:
  Watch(const Machine &machine, Replay &result) : machine(machine), result(result) {}

  /// Says whether to go on. What follows an overrun, or rests on the threads of a warp going in
  /// step, means nothing.
  bool see(Access access, Int block, Int thread);

private:
  struct Visit {
    Deed deed;
    Int block = 0;
    Int thread = 0;
    bool isPhaseSure = false;
    bool changesNothing = false;
  };
  bool compareWithEarlier(Visit visit);

  const Machine &machine;
  Replay &result;
  /// For each element, the first visit of each access in each phase.
  std::map<std::pair<const Object *, Int>, std::vector<Visit>> visits;
  std::set<std::tuple<const Node *, const Node *, Access::Kind, Access::Kind, bool>> seen;
};

} // namespace flatten::checker
