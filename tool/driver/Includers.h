// Files that the tool was not given, and that a changed header may break.
#pragma once

#include "driver/Inputs.h"
#include "driver/Programs.h"

namespace flatten {

/// A warning for each changed file that a source under the root includes, although no input reads
/// that source.
std::vector<Diagnostic> findOtherIncluders(const Inputs &inputs,
                                           llvm::ArrayRef<ParsedProgram> programs,
                                           const NewTexts &texts);

} // namespace flatten
