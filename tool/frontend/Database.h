// compile_commands.json
#pragma once

#include "frontend/Unit.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace flatten {

/// The command may start with launchers such as ccache.
Unit unitOf(llvm::ArrayRef<std::string> command, llvm::StringRef file, std::string directory);

/// A unit for each command that compiles C, C++ or CUDA. Any `targets` narrow those to CMake's
/// targets of these names; `NAME/CONFIG` is one configuration of several.
llvm::Expected<std::vector<Unit>> readDatabase(const std::string &path,
                                               llvm::ArrayRef<std::string> targets = {});

} // namespace flatten
