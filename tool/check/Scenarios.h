// Chooses how to start the program: where, with how many arguments, and with which numbers.
#pragma once

#include "check/execute/Execute.h"

namespace flatten::checker {

struct Run {
  Scenario scenario;
  std::unique_ptr<Trace> trace;
};

/// `main`, or else the routines that lead to a launch and that nothing in the program calls.
std::vector<const Decl *> entriesOf(const Program &program);

/// With as few arguments as the program can do with, and numbers that pass its own tests.
Run firstRun(const Program &program, Scenario scenario);
/// With numbers for the arguments that have defaults, if there are any.
std::vector<Run> runsWithOptionalInputs(const Program &program, const Run &first);
/// With numbers near these that pass the program's own tests.
Run runWithInputs(const Program &program, Scenario scenario, llvm::ArrayRef<Int> inputs);

/// Its bytes cannot be counted in an `int`.
bool isBeyondInt(const Object &object);

/// A usage text or an error message asks for round sizes. Comments do not count.
bool asksForRoundInputs(const Program &program);

// None of the first three sets has a round number. They differ in magnitude and order, so a fault
// under all does not come from passing some unstated limit.
using Inputs = std::array<Int, 4>;
constexpr Inputs oddInputs{1003, 611, 307, 101};
constexpr Inputs smallInputs{19, 37, 53, 71};
constexpr Inputs largeInputs{1'000'003, 1009, 103, 11};
/// For a program that multiplies many.
constexpr Inputs modestInputs{101, 61, 37, 13};
constexpr Inputs modestRoundInputs{128, 64, 32, 16};
constexpr Inputs tinyInputs{3, 5, 7, 9};
constexpr Inputs roundInputs{1024, 512, 256, 128};
constexpr Inputs equalInputs{256, 256, 256, 256};
/// Each may be the pitch in bytes of the one before it, or the number of threads in a block.
constexpr Inputs risingInputs{32, 256, 2048, 16384};

} // namespace flatten::checker
