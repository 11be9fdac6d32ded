// Inputs with several `main`s are several programs. This reads and rewrites each on its own.
#pragma once

#include "frontend/Frontend.h"
#include "rewrite/Rewrite.h"

namespace flatten {

struct ParsedProgram {
  Frontend frontend;
  Program facts;
};

/// The indices of each program's units, found as a linker would: from a `main`, through the names
/// that it needs. Units that no `main` reaches make up one more program.
std::vector<std::vector<std::size_t>> splitIntoPrograms(llvm::ArrayRef<Unit> units,
                                                        llvm::ArrayRef<UnitSummary> summaries);

llvm::Expected<std::vector<ParsedProgram>> parsePrograms(const std::vector<Unit> &units,
                                                         const FrontendOptions &options);

/// A file that programs share changes only if all of them want the same text for it.
RewriteResult rewritePrograms(std::vector<ParsedProgram> &programs, const RewriteOptions &options);

Reparser reparserOf(const ParsedProgram &program);

} // namespace flatten
