// Asks nvcc how many registers each kernel takes.
#pragma once

#include "frontend/Frontend.h"
#include "rewrite/DeviceCompiler.h"

namespace flatten {

/// Reads what `ptxas -v` and `nvlink -v` print. The linker has the last word on registers.
KernelUsages readUsages(llvm::StringRef log);

/// Answers for the units of the front end, which must outlive it.
DeviceCompiler deviceCompilerOf(const Frontend &frontend);

} // namespace flatten
