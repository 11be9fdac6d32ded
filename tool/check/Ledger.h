// Keeps account of what was checked, over all the runs of one program.
#pragma once

#include "check/Check.h"
#include "check/questions/Questions.h"

namespace flatten::checker {

class Ledger {
public:
  explicit Ledger(const Program &program) : program(program) {}

  void enter(const Inquiry &inquiry);
  /// Adds the tally, the remarks on files and on an early end, and the undecided places if asked.
  void close(CheckResult &result, bool listsUndecided);

private:
  /// A template's instantiations, and a header's includers, share their places.
  using Spot = std::tuple<std::string_view, unsigned, unsigned>;
  static Spot spotOf(Range where);
  void enterUnreached();

  const Program &program;
  std::set<Spot> reachedKernels;
  std::set<Spot> accesses;
  std::set<Spot> unreachedAccesses;
  std::set<Spot> copies;
  std::map<Spot, std::pair<Range, Doubt>> undecided;
  std::vector<Diagnostic> remarks;
};

} // namespace flatten::checker
