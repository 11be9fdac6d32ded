// Builds two versions of a program with nvcc, runs each a few times, and tells how they compare.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace flatten {

struct Trial {
  std::string nvcc;
  /// What nvcc is given for each version, but for the name of its output.
  std::vector<std::string> original;
  std::vector<std::string> rewritten;
  std::vector<std::string> arguments;
  unsigned mostSeconds = 0; ///< For one run.
  std::string scratch;      ///< A folder that it may fill.
};

struct Verdict {
  std::string report;
  bool differs = false;
};

/// Fails if there is no GPU, if a version does not build, or if the original does not end.
llvm::Expected<Verdict> runTrial(const Trial &trial);

} // namespace flatten
