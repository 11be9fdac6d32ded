// Where the runs of two versions of a program differ, and where the original differs from itself.
#pragma once

#include "driver/Process.h"

#include <llvm/ADT/ArrayRef.h>

#include <map>

namespace flatten {

/// All that is seen of one run.
struct Observation {
  Exit exit;
  std::string output;
  std::string errors;                       ///< Shown, but not compared.
  std::map<std::string, std::string> files; ///< Those that it wrote, by their relative paths.
  std::optional<double> seconds;            ///< Empty unless it reached `exit`.
};

struct Differences {
  std::string report;
  bool differs = false; ///< Somewhere that the original is steady.
};

/// Each version has at least one run.
llvm::Expected<Differences> differencesOf(llvm::ArrayRef<Observation> original,
                                          llvm::ArrayRef<Observation> rewritten);

} // namespace flatten
