// The rewriter as the driver sees it.
//
//   sources --parse--> Program --plan--> families, outcomes --edit--> new text --verify--> Result
//          (frontend/) (facts/)  (plan/)                     (edit/)
#pragma once

#include "facts/Diagnostic.h"
#include "facts/Program.h"
#include "optimize/Optimize.h"
#include "rewrite/DeviceCompiler.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace flatten {

struct RewriteOptions {
  bool keepSubscripts = false;
  bool wholeProgram = false;
  bool rowMajorOnly = false;
  bool optimizes = false; ///< -O
  /// The paths of the files that are compiled as C++11 or older.
  std::set<std::string> filesBeforeCxx14;
  DeviceCompiler compiler;
};

/// One entry of the report.
struct ArrayReport {
  std::string name;
  Range where;
  unsigned rank = 0;
  std::string space;   ///< host, device or managed
  std::string outcome; ///< pitched, block, packed or unchanged
  std::string reason;
  std::string layout; ///< Empty unless pitched.
};

struct RewriteResult {
  NewTexts texts;
  std::vector<ArrayReport> arrays;
  /// Pointer-table faults, and a remark for each array.
  std::vector<Diagnostic> diagnostics;
  std::vector<optimize::Step> steps;
  bool faultRemains = false;
};

/// Parses the program with the new texts in place; gives the first error, if there is one.
using Verifier = std::function<std::optional<std::string>(const NewTexts &)>;

/// The facts of the program with the new texts in place, if it compiles.
using Reparser = std::function<std::optional<Program>(const NewTexts &)>;

RewriteResult rewrite(const Program &program, const RewriteOptions &options, const Verifier &verify,
                      const Reparser &reparse);

/// Whether the diagnostic is of a fault that the new text no longer has.
bool tellsOfRepair(const Diagnostic &diagnostic);
/// For a program that still faults, which must not be called repaired.
void qualifyRepairs(std::vector<Diagnostic> &diagnostics);

/// The pointer-table faults alone, worded for a run that changes nothing.
std::vector<Diagnostic> findTableFaults(const Program &program, const RewriteOptions &options,
                                        const Reparser &reparse);

std::string dumpPlan(const Program &program, const RewriteOptions &options,
                     const Reparser &reparse);

} // namespace flatten
