// The command line.
#pragma once

#include "rewrite/Rewrite.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace flatten {

struct Options {
  enum class Mode : std::uint8_t {
    Print,
    InPlace,
    Mirror,
    Diff,
    Check,
    Compare,
    DumpFacts,
    DumpPlan,
    Help,
    Version
  };
  Mode mode = Mode::Print;
  std::vector<std::string> files;
  std::vector<std::string> compilerFlags;
  RewriteOptions rewrite;

  std::string database;
  std::vector<std::string> targets;
  std::string root;
  std::string cudaPath;
  std::string cacheDirectory;
  bool useCache = true;
  unsigned jobs = 0; ///< 0 is one for each core.

  std::string mirrorDirectory;
  std::string report;
  std::string sarif;
  std::string fixes;
  std::string depfile;
  bool fullPaths = false;
  bool lineDirectives = false;
  bool quiet = false;
  bool listsUndecided = false;
  bool hasFatalWarnings = false;

  /// What `main` is given, without the program's name.
  std::optional<std::vector<std::string>> programArguments;
  static constexpr unsigned defaultTimeLimit = 60;
  std::optional<unsigned> timeLimit; ///< For one run, in seconds.
};

/// The words come without the program's name.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> words);

std::string_view helpText();

} // namespace flatten
