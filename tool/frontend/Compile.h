// Runs Clang over one unit.
#pragma once

#include "frontend/Flags.h"
#include "frontend/SourceView.h"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class ASTContext;
} // namespace clang

namespace flatten {

/// A unit without errors. It lives only as long as the callback that receives it.
struct ParsedUnit {
  clang::ASTContext *context = nullptr;
  const TextsByFile *originals = nullptr;
  /// The start of each file of the user's.
  std::vector<clang::SourceLocation> enteredFiles;
  /// In the user's files, and without include guards.
  std::vector<clang::SourceRange> skippedBranches;

  /// Whether the user's files ask which of nvcc's passes reads them.
  bool testsArchitecture() const;
};

struct CompileJob {
  const Unit &unit;
  const ClangFlags &flags;
  const Toolchain &toolchain;
  const FileTexts &texts;
  bool colors = false;
  /// The bytes of a precompiled header, which takes the place of the prelude.
  llvm::StringRef preamble;
  OffsetsByFile variableBounds; ///< From the errors of an earlier attempt.
};

struct CompileErrors {
  std::string first; ///< One line: "file:line:column: message".
  std::string all;   ///< As Clang prints them.
  /// Where arrays with an initializer have a variable size, as GCC allows.
  OffsetsByFile variableBounds;
};

std::optional<CompileErrors> compile(const CompileJob &job,
                                     llvm::function_ref<void(const ParsedUnit &)> use);

/// The unit as a precompiled header, if it compiles and is all library code.
std::optional<std::string> precompile(const CompileJob &job);

} // namespace flatten
