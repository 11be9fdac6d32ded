// Finds faults in indexing, memory spaces and barriers without running the program.
//
//   Program --choose--> Scenarios --execute--> Trace --ask--> Diagnostics
//          (Scenarios)            (execute/)          (questions/, through solver/)
//
// The executor runs an entry with concrete sizes, but with symbolic thread indices and loop
// counters. It records each launch, each access that a kernel makes and each copy. Every question
// then looks for a witness: values of the symbols for which the program surely does the wrong
// thing.
#pragma once

#include "facts/Diagnostic.h"
#include "facts/Program.h"

#include <llvm/ADT/ArrayRef.h>

#include <vector>

namespace flatten {

struct CheckOptions {
  /// The program's real arguments, without its name.
  std::optional<std::vector<std::string>> arguments;
  /// Also assumes inputs that the user has not given, and runs threads one by one.
  bool isThorough = true;
  bool listsUndecided = false;
};

/// So many of so many.
struct Share {
  std::size_t part = 0;
  std::size_t whole = 0;
};

struct Tally {
  Share kernels;  ///< Followed from a launch.
  Share accesses; ///< In kernels: cleared, or shown to be at fault.
  Share copies;
  /// Places of any kind that were neither.
  std::size_t undecided = 0;

  Tally &operator+=(const Tally &other);
};

struct CheckResult {
  std::vector<Diagnostic> diagnostics;
  Tally tally;
};

/// Leaves out the findings that the program's pointer-table faults explain.
CheckResult check(const Program &program, const CheckOptions &options,
                  llvm::ArrayRef<Diagnostic> tableFaults);

/// "no fault found; reached 2 of 3 kernels, ..."
std::string summaryOf(std::size_t faults, const Tally &tally);

} // namespace flatten
